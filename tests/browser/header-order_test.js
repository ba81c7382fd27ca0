import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import * as fc from "fast-check";
import { followNetwork } from "../../lib/browser/chromium/network.ts";
import { TabState } from "../../lib/browser/tab-state.ts";
import { holds } from "../support/seeded.js";

const url = "https://shop.test/orders";
const eventsOfPage = (requestId) => [
  ["requestWillBeSent", { requestId, request: { url, method: "GET", headers: {} } }],
  ["responseReceived", { requestId, response: { url, status: 200, headers: {} } }],
  ["loadingFinished", { requestId }],
];
const eventsOfNetwork = (requestId) => [
  ["requestWillBeSentExtraInfo", { requestId, headers: { "x-sent": requestId } }],
  ["responseReceivedExtraInfo", { requestId, headers: { "x-received": requestId }, statusCode: 200 }],
];

holds("a request has its own headers however the page's and the network's events interleave", [
  fc.array(fc.boolean(), { minLength: 10, maxLength: 10 }),
], (turns) => {
  const session = Object.assign(new EventEmitter(), { send: () => Promise.resolve(), target: {} });
  const state = new TabState();
  followNetwork(session, { state, arrivals: { whyNotResponse() {} }, tab: session });
  const [page, network] = [eventsOfPage, eventsOfNetwork].map((eventsOf) => ["a", "b"].flatMap(eventsOf));
  for (const isPage of turns) {
    const [name, event] = (isPage && page.shift()) || network.shift() || page.shift();
    session.emit(`Network.${name}`, event);
  }
  const headers = state.logs.network.entries().map(({ request: { sent, received } }) =>
    sent.headers.get("x-sent") + received.headers.get("x-received")
  );
  assert.deepEqual(headers, ["aa", "bb"]);
});
