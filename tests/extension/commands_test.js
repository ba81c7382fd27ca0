// The extension's own checks. A server that holds a token is still held to what the person allowed, so here the
// test is that server, and asks for what the real one never would.
import assert from "node:assert/strict";
import { LONGEST_MESSAGE } from "../../lib/extension/protocol.ts";
import { runCases } from "../support/browser.js";
import { eventually, installedHome, startOwnBrowser, wish } from "../support/own-browser.js";
import { startSite } from "../support/site.js";
import { startServer } from "../support/stand-in-server.js";
import { DEVTOOLS_CASES } from "./devtools-cases.js";

const request = JSON.stringify({ method: "about", args: [] });
const look = (server, tab, frame = 0) => server.call("ask", { tab, frame, request, purpose: "aside" });
const commandsFor = (tab) => ({
  summary: { tab },
  ask: { tab, frame: 0, request, purpose: "aside" },
  askAll: { tab, request },
  child: { tab, frame: 0, position: 0, address: "" },
  capture: { tab, format: "png", quality: 1, scale: 1 },
  evaluate: { tab, program: "document.title = 'Run'" },
  devtools: { tab, method: "Input.insertText", params: { text: "Typed" } },
  navigate: { tab, to: "reload" },
});

Deno.test("commands", async (test) => {
  await using site = startSite();
  await using home = await installedHome();
  await using person = await startOwnBrowser(home);
  using server = await startServer(home, "One");
  await wish(person, { action: "grant", site: site.url("") });
  const visit = async (url) => {
    const tab = await server.call("open", {});
    await server.call("navigate", { tab, to: url });
    const page = await person.pageAt(url);
    await page.waitForLoadState();
    return { tab, page };
  };
  await runCases(test, { ...DEVTOOLS_CASES, ...CASES }, { site, home, person, server, visit });
});

const CASES = {
  async "no command reaches the person's tab, or another server's"({ site, home, person, server, visit }) {
    const theirs = await visit(site.page("<title>Theirs</title>"));
    await person.front.goto(site.page("<title>Mine</title>"));
    const [{ id: mine }] = await person.popup.evaluate(() => chrome.tabs.query({ title: "Mine" }));
    using other = await startServer(home, "Two");
    for (const tab of [mine, theirs.tab]) {
      const more = { activate: { tab }, resize: { tab, width: 500, height: 500 }, close: { tab } };
      for (const [command, args] of Object.entries({ ...commandsFor(tab), ...more })) {
        await assert.rejects(other.call(command, args), /taken that tab back/, command);
      }
    }
    assert.deepEqual([await person.front.title(), await theirs.page.title()], ["Mine", "Theirs"]);
    assert.match(await look(server, theirs.tab), /Theirs/);
  },

  async "no command loads or reads a site that is not granted"({ site, server, visit }) {
    const closed = site.page("<title>Closed</title>", "closed.test");
    const { tab, page } = await visit(site.page("Open"));
    await assert.rejects(server.call("navigate", { tab, to: closed }), /not granted/);
    await assert.rejects(server.call("open", { toVisit: closed }), /not granted/);
    for (const to of ["file:///nowhere", "chrome://version", "javascript:1"]) {
      await assert.rejects(server.call("navigate", { tab, to }), /could not do that/);
    }
    await page.goto(closed);
    const { summary, ...others } = commandsFor(tab);
    assert.equal(await server.call("summary", summary), null);
    for (const [command, args] of Object.entries(others)) {
      await assert.rejects(server.call(command, args), /not granted/, command);
    }
    assert.equal(await page.title(), "Closed");
  },

  async "no frame is read that is not granted, or that stands in one"({ site, person, server, visit }) {
    const middle = site.page(`<iframe src="${site.page("Inner")}"></iframe>`, "closed.test");
    const { tab } = await visit(site.page(`<iframe src="${middle}"></iframe>`));
    const frames = await person.popup.evaluate((tabId) => chrome.webNavigation.getAllFrames({ tabId }), tab);
    assert.equal(frames.length, 3);
    for (const { frameId } of frames.filter(({ frameId }) => frameId)) {
      await assert.rejects(look(server, tab, frameId), /not granted/);
    }
  },

  async "an answer is held back if the person takes the tab or the site while it is on its way"(
    { site, person, server, visit },
  ) {
    const { tab, page } = await visit(site.page("Open"));
    for (const change of [{ action: "revoke", site: site.url("") }, { action: "release", tab }]) {
      await page.evaluate(() => globalThis.done = undefined);
      const answer = server.call("evaluate", { tab, program: "new Promise((one) => done = one)" }).catch(
        String,
      );
      await page.waitForFunction("done");
      await wish(person, change);
      await page.evaluate("done('Private')");
      assert.match(String(await answer), /not granted|taken that tab back/);
      await wish(person, { action: "grant", site: site.url("") });
    }
  },

  async "a script in a page's process cannot pass for the popup"({ site, person, visit }) {
    const { tab: tabId } = await visit(site.page("Open"));
    const [{ result }] = await person.popup.evaluate((tabId) =>
      chrome.scripting.executeScript({
        target: { tabId },
        func: () =>
          new Promise((done) => {
            const port = chrome.runtime.connect({ name: "popup" });
            port.onMessage.addListener(() => done("served"));
            port.onDisconnect.addListener(() => done("refused"));
          }),
      }), tabId);
    assert.equal(result, "refused");
  },

  async "a tab that the browser puts to sleep is handed back"(
    { site, person, server, visit },
  ) {
    const { tab } = await visit(site.page("Sleepy"));
    await server.call("open", {});
    await person.popup.evaluate((tab) => chrome.tabs.discard(tab), tab);
    await eventually(() => look(server, tab).then(() => false, (error) => /taken that tab back/.test(error)));
  },

  async "requests do not push Stop out of the popup"({ site, person, server }) {
    for (let count = 0; count < 20; count++) {
      await assert.rejects(server.call("open", { toVisit: site.url("/", `wanted${count}.test`) }));
    }
    await person.button(`Allow ${site.url("", "wanted9.test")}`).waitFor();
    // A browser shows 600 px of a popup.
    assert((await person.button("Stop One").boundingBox()).y < 500);
  },

  async "a stop takes every tab, and the extension itself refuses the next command"(
    { site, person, server, visit },
  ) {
    const { tab } = await visit(site.page("Open"));
    await wish(person, { action: "stop" });
    await assert.rejects(look(server, tab), /stopped this agent/);
    await assert.rejects(server.call("open", {}), /stopped this agent/);
    await wish(person, { action: "resume" });
    await assert.rejects(look(server, tab), /taken that tab back/);
  },

  async "an answer past the limit is refused, and such a command ends the connection"(
    { site, server, visit },
  ) {
    const { tab } = await visit(site.page("Open"));
    const program = `"é".repeat(${LONGEST_MESSAGE / 2})`;
    await assert.rejects(server.call("evaluate", { tab, program }), /could not do that/);
    let hasEnded = false;
    server.ended.then(() => hasEnded = true);
    server.socket.send(
      JSON.stringify({ id: 0, command: "lastUsed", args: {} }) + " ".repeat(LONGEST_MESSAGE),
    );
    await eventually(() => hasEnded);
  },
};
