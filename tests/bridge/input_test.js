import assert from "node:assert/strict";
import { BridgeFrame } from "../../lib/browser/bridge/frames.ts";
import { SyntheticInput } from "../../lib/browser/bridge/synthetic-input.ts";
import { TabState } from "../../lib/browser/tab-state.ts";

Deno.test("input goes to the documents that were readied for it, whichever a wait has asked since", async () => {
  const sent = [];
  const values = { placeOfFrame: { position: 0, address: "", isFrame: true, isOwn: false } };
  const call = (command, { frame, request }) => {
    if (command === "child") return Promise.resolve(7);
    const { method, document } = JSON.parse(request);
    if (/click|type/.test(method)) sent.push([method, frame, document]);
    const value = method === "click" && !frame ? { frame: 1, point: { x: 1, y: 1 } } : values[method];
    return Promise.resolve(JSON.stringify({ document, secrets: [], value }));
  };
  const tab = {
    id: 1,
    frameIds: new Map(),
    state: new TabState(),
    requireLoaded() {},
    profile: { returns() {}, call },
  };
  const [main, inner] = [new BridgeFrame(tab, 0), new BridgeFrame(tab, 7)];
  const input = new SyntheticInput(main);
  const askBoth = (age) =>
    Promise.all(
      [main, inner].map((frame) => frame.ask({ method: "about", args: [], document: `${age} ${frame.id}` })),
    );

  await askBoth("old");
  input.aim(inner);
  await askBoth("new");
  await input.click({ x: 1, y: 1 }, {});
  await input.type("a");
  assert.deepEqual(sent, [["click", 0, "old 0"], ["click", 7, "old 7"], ["type", 7, "old 7"]]);
});
