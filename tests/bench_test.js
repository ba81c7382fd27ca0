import assert from "node:assert/strict";
import { Rounds } from "./bench/browser/rounds.js";

const [noracu, flaky, broken] = ["noracu", "flaky", "broken"].map((name) => ({ name }));

Deno.test("the benchmark records a peer's failed round, and goes on with that peer prepared again", async () => {
  const rounds = new Rounds([noracu, flaky, broken]);
  const prepared = [];
  const samples = await rounds.take("Click", 3, {
    prepare: ({ name }) => void prepared.push(name),
    sample(server, passed) {
      if (server === broken || server === flaky && passed === 1) throw new Error("no answer");
      return passed;
    },
    recover: (server) => server === broken ? Promise.reject(new Error("cannot start")) : Promise.resolve(),
  });
  assert.deepEqual([...samples.values()], [[0, 1, 2], [0, 0], []]);
  assert.deepEqual(prepared.filter((name) => name !== "broken"), ["noracu", "flaky", "flaky"]);
  assert.match(rounds.summary, /3 of broken in "Click"; 1 of flaky in "Click"/);
});

Deno.test("the benchmark ends when noracu fails a round", async () => {
  const sample = () => Promise.reject(new Error("wrong page"));
  await assert.rejects(new Rounds([noracu, flaky]).take("Click", 3, { sample }), /wrong page/);
});
