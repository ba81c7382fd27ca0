// The port of a server that the test starts, approached in every way but the right one.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { isProof, prove } from "../../lib/extension/proof.ts";
import { LONGEST_MESSAGE } from "../../lib/extension/protocol.ts";
import { connectBrowser } from "../support/browser.js";
import { eventually } from "../support/own-browser.js";
import { challenged, dial, greeting, ORIGINS, standIn, tokenIn } from "../support/stand-in-extension.js";

async function connected(noracu, browser = "chrome") {
  const launch = noracu.ok("browser_launch", { browser });
  const token = await tokenIn(noracu.home);
  const line = await standIn(token);
  return { token, line, reply: await launch };
}

Deno.test("the listener", async (test) => {
  await using noracu = await connectBrowser();
  await noracu.client.listTools();
  assert(!existsSync(`${noracu.home}/tokens`), "nothing listens until a tool asks");
  const { token, line: first, reply } = await connected(noracu);
  const path = `${noracu.home}/tokens/${token.port}`;

  await test.step("the token is private, and crosses neither the socket nor a reply", () => {
    assert.deepEqual([path, `${noracu.home}/tokens`].map((one) => Deno.statSync(one).mode & 0o777), [
      0o600,
      0o700,
    ]);
    assert.match(token.token, /^[\da-f]{64}$/);
    assert(first.heard.length > 1 && !JSON.stringify([first.heard, reply]).includes(token.token));
  });

  await test.step({
    name: "it is bound to loopback only",
    ignore: Deno.build.os !== "linux",
    fn() {
      const port = token.port.toString(16).toUpperCase().padStart(4, "0");
      const table = ["tcp", "tcp6"].filter((name) => existsSync(`/proc/net/${name}`))
        .map((name) => Deno.readTextFileSync(`/proc/net/${name}`)).join("");
      assert.deepEqual([...table.matchAll(RegExp(`(\\w+):${port} \\S+ 0A`, "g"))].map((match) => match[1]), [
        "0100007F",
      ]);
    },
  });

  await test.step("web origins, other extensions and foreign hosts are refused at the upgrade", async () => {
    const origins = [
      "https://site.test",
      `http://127.0.0.1:${token.port}`,
      "null",
      `chrome-extension://${"a".repeat(32)}`,
      `${ORIGINS.chrome}.test`,
      ORIGINS.safari,
    ];
    const hosts = [`rebound.test:${token.port}`, "127.0.0.1"].map((host) => ({
      host,
      origin: ORIGINS.chrome,
    }));
    for (const headers of [{}, ...origins.map((origin) => ({ origin })), ...hosts]) {
      await assert.rejects(dial(token, headers), /403/, JSON.stringify(headers));
    }
    const response = await fetch(`http://127.0.0.1:${token.port}/`);
    assert.deepEqual([response.status, await response.text()], [403, ""]);
  });

  await test.step("a wrong, reflected or replayed proof ends the connection, which was sent only a challenge", async () => {
    let recorded;
    const attempts = [
      async (
        { challenge },
      ) => (recorded = await prove("extension", challenge), prove("extension", { ...challenge, token: "0" })),
      () => recorded,
      ({ answer }) => answer.proof,
      ({ challenge }) => prove("extension", { ...challenge, port: 1 }),
      () => token.token,
    ];
    for (const attempt of attempts) {
      const line = await dial(token);
      const state = await challenged(line, token, "1".repeat(64));
      assert(await isProof(state.answer.proof, "server", state.challenge));
      line.send(greeting(await attempt(state)));
      await line.closed();
      assert.equal(line.heard.length, 1);
    }
  });

  await test.step("anything but an opening ends the connection unanswered", async () => {
    const padded = JSON.stringify({ nonce: "1".repeat(64) }) + " ".repeat(200_000);
    for (const message of ["", "{", "null", '{"nonce":1}', '{"tabs":[],"isStopped":false}', padded]) {
      const line = await dial(token);
      line.socket.send(message);
      await line.closed();
      assert.deepEqual(line.heard, []);
    }
  });

  await test.step("a ninth waiting connection evicts the oldest, and never one that has proved itself", async () => {
    const silent = await Deno.connect({ hostname: "127.0.0.1", port: token.port });
    const lines = [];
    for (let count = 0; count < 9; count++) lines.push(await dial(token));
    // Had it only been left to run out of time, it would still get its challenge.
    lines[0].send({ nonce: "1".repeat(64) });
    await Promise.all([lines[0].closed(), silent.read(new Uint8Array(1)).catch(() => {})]);
    await challenged(lines[1], token);
    const real = await standIn(token, {}, { profile: "1".repeat(64) });
    await eventually(() => real.heard.some(({ command }) => command === "configure"));
    assert.equal(first.socket.readyState, first.socket.OPEN);
    assert.deepEqual([lines[0].heard, lines[2].heard], [[], []]);
    for (const { socket } of lines) socket.terminate();
    silent.close();
  });

  await test.step("an invalid or oversized message ends even a proved connection", async () => {
    const valid = JSON.stringify({ tabs: [], isStopped: false });
    for (
      const message of ["{", '{"tab":1,"event":{"type":"granted"}}', valid + " ".repeat(LONGEST_MESSAGE)]
    ) {
      const line = await standIn(token);
      await eventually(() => line.heard.length > 1);
      line.socket.send(message);
      await line.closed();
    }
  });

  await test.step("closing takes the token away, and stops listening", async () => {
    (await noracu.ok("browser_close")).has("stays open");
    assert(!existsSync(path));
    await assert.rejects(dial(token));
  });
});

Deno.test("the token goes with its server, and stale ones go at the next launch", async () => {
  for (const end of [(noracu) => noracu.client.close(), (noracu) => Deno.kill(noracu.pid, "SIGTERM")]) {
    await using noracu = await connectBrowser();
    const { token } = await connected(noracu, "safari");
    const folder = `${noracu.home}/tokens`;
    await noracu.ok("browser_close");
    const content = (pid) => JSON.stringify({ ...token, pid });
    await Deno.writeTextFile(`${folder}/1`, content(2 ** 30), { mode: 0o600 });
    await Deno.writeTextFile(`${folder}/2`, "damaged", { mode: 0o600 });
    await Deno.writeTextFile(`${folder}/3`, content(Deno.pid));
    await Deno.chmod(`${folder}/3`, 0o644);
    noracu.call("browser_launch", { browser: "safari" }).catch(() => {});
    const names = () => [...Deno.readDirSync(folder)].map(({ name }) => name);
    await eventually(() => names().length === 1 && names()[0] > 3);
    await end(noracu);
    await eventually(() => !names().length);
  }
});

Deno.test("a launch that cannot work says why, and leaves no token", async () => {
  await using alone = await connectBrowser();
  const waiting = alone.fails("bridge_not_connected", "browser_launch", { browser: "chrome" });

  await using listed = await connectBrowser({ env: { NORACU_ALLOW_HOSTS: "a.test" } });
  (await listed.fails("policy_denied", "browser_launch", { browser: "safari" })).has("NORACU_ALLOW_HOSTS");
  const outdated = listed.fails("bridge_not_connected", "browser_launch", { browser: "chrome" });
  await standIn(await tokenIn(listed.home), {}, { version: "0.0.1" });
  (await outdated).has("version 0.0.1", "noracu extension install chrome");

  (await waiting).has("10 s", "noracu extension install chrome", `${alone.home}/extension/chrome`);
  for (const { home } of [alone, listed]) assert.deepEqual([...Deno.readDirSync(`${home}/tokens`)], []);
});
