// What a server that holds the token gets from Chrome's debugger. Whatever it must not get says "canary".
import assert from "node:assert/strict";
import { decode } from "fast-png";
import { eventually, wish } from "../support/own-browser.js";
import { html } from "../support/site.js";

const NOT_ALLOWED = (error) => /not allowed/.test(JSON.stringify(error.details));
const devtoolsOf = (server, tab) => (method, params = {}) => server.call("devtools", { tab, method, params });
const script = (expression) => ({ expression, objectGroup: "evaluate", awaitPromise: true });
const press = (x, y) => ({ type: "mousePressed", x, y, button: "left", clickCount: 1 });
const eventsIn = ({ heard }, method) =>
  heard.map((text) => JSON.parse(text).event).filter((event) => event?.method === method).map(({ params }) =>
    params
  );

export const DEVTOOLS_CASES = {
  async "no method reads cookies, storage, files or other targets, and no parameter widens one"(
    { site, server, visit },
  ) {
    const { tab } = await visit(site.page(`<input autofocus>`));
    const send = devtoolsOf(server, tab);
    const methods = `Network.getCookies Network.getAllCookies Storage.getCookies DOMStorage.getDOMStorageItems
      IndexedDB.requestDatabaseNames CacheStorage.requestEntries Target.getTargets Target.attachToTarget
      Target.createTarget Target.setAutoAttach Page.navigate Page.getNavigationHistory Page.getFrameTree
      Page.getResourceContent Page.captureSnapshot Page.addScriptToEvaluateOnNewDocument Page.createIsolatedWorld
      Page.setBypassCSP Page.bringToFront DOM.getDocument DOM.setFileInputFiles Fetch.enable Debugger.enable
      Network.loadNetworkResource Runtime.getProperties Accessibility.getFullAXTree constructor`;
    for (const method of methods.split(/\s+/)) await assert.rejects(send(method), NOT_ALLOWED, method);

    const key = { type: "rawKeyDown", key: "v" };
    const widened = [
      ...[{ contextId: 1 }, { uniqueContextId: "1" }, { includeCommandLineAPI: true }, { userGesture: true }]
        .map((more) => ["Runtime.evaluate", { ...script("1"), ...more }]),
      ["Runtime.callFunctionOn", { executionContextId: 1, functionDeclaration: "() => 1" }],
      ...[{ commands: ["paste"] }, { windowsVirtualKeyCode: 86, modifiers: 2 }, { key: "Paste" }, {
        nativeVirtualKeyCode: 9,
      }]
        .map((more) => ["Input.dispatchKeyEvent", { ...key, ...more }]),
      ["Input.dispatchDragEvent", { type: "drop", x: 1, y: 1, data: { items: [], files: ["/nowhere"] } }],
      ["Page.printToPDF", { headerTemplate: "<p>" }],
    ];
    for (const [method, params] of widened) {
      await assert.rejects(send(method, params), NOT_ALLOWED, JSON.stringify(params));
    }
    await assert.rejects(
      send("Runtime.callFunctionOn", { objectId: "1.1.1", functionDeclaration: "() => 1" }),
      /not granted/,
    );
    assert.equal((await send("Runtime.evaluate", script("typeof chrome.runtime"))).result.value, "undefined");
  },

  async "no script runs in the extension's blank page, or on a site that the tab has moved to"(
    { site, server, visit },
  ) {
    await assert.rejects(
      devtoolsOf(server, await server.call("open", {}))("Runtime.evaluate", script("1")),
      /keeps extensions out/,
    );
    const { tab, page } = await visit(site.page("Open"));
    const send = devtoolsOf(server, tab);
    const { objectId } = (await send("Runtime.evaluate", script("window"))).result;
    await page.goto(site.page("<title>canary</title>", "closed.test"));
    await assert.rejects(
      send("Runtime.callFunctionOn", { objectId, functionDeclaration: "() => document.title" }),
    );
    for (
      const [method, params] of [
        ["Runtime.evaluate", script("document.title")],
        ["Input.dispatchMouseEvent", press(5, 5)],
        ["Page.captureScreenshot", { format: "png" }],
        ["Page.printToPDF", {}],
      ]
    ) await assert.rejects(send(method, params), /not granted/, method);
  },

  async "no event or body holds a credential, or anything of a frame or site without a grant"(
    { site, server, visit },
  ) {
    const cookie = { "set-cookie": "sid=canary; HttpOnly" };
    const talk = (more) =>
      `<script>console.log("canary"); fetch("/canary").then(() => top.postMessage(1, "*")); throw Error("canary")</script>${more}`;
    const inner = site.page(talk(""));
    site.route("/data", () => new Response("open data", { headers: cookie }));
    site.route("/private", () => new Response("canary_word", { headers: { "x-note": "canary" } }));
    site.route("/bounce", () => Response.redirect(site.url("/private?canary", "closed.test")));
    const closed = site.page(talk(`<iframe src="${inner}?canary"></iframe>`), "closed.test");
    const { tab, page } = await visit(site.route("/start", () => html("Open", { headers: cookie })));
    const send = devtoolsOf(server, tab);
    await send("Network.enable", { maxPostDataSize: 100 });
    server.heard.length = 0;
    await page.evaluate(async ([closed, foreign]) => {
      const add = (tag, src) =>
        document.body.appendChild(Object.assign(document.createElement(tag), { src }));
      await fetch("/data", { headers: { authorization: "Key canary" } }).then((answer) => answer.text());
      for (const url of [foreign, "/bounce"]) await fetch(url, { mode: "no-cors" });
      await fetch("/bounce").catch(() => {});
      await new Promise((done) => add("script", foreign).onload = done);
      let left = 2;
      await new Promise((done) => (onmessage = () => --left || done(), add("iframe", closed)));
      console.log("last word");
    }, [closed, site.url("/private", "closed.test")]);
    await eventually(() => server.heard.some((text) => text.includes("last word")));

    const bodies = [];
    for (const { requestId } of eventsIn(server, "Network.requestWillBeSent")) {
      bodies.push(
        await send("Network.getResponseBody", { requestId }).then(({ body }) => body, ({ code }) => code),
      );
    }
    assert(
      bodies.includes("open data") && bodies.filter((body) => body === "site_not_granted").length >= 4,
      String(bodies),
    );
    assert.deepEqual(eventsIn(server, "Runtime.exceptionThrown"), [{
      exceptionDetails: { text: "Script error." },
    }]);
    assert.deepEqual(server.heard.filter((text) => text.includes("canary")), []);
  },

  async "a frame without a grant takes no input, is in no picture, and keeps its dialog"(
    { site, person, server, visit },
  ) {
    const closed = site.page(
      `<body style="margin:0;background:#f00"><input autofocus><script>seen = []; onpointerdown = onkeydown = oninput = ({ type }) => seen.push(type)</script>`,
      "closed.test",
    );
    const { tab, page } = await visit(
      site.page(`<body style="margin:0" onpointerdown="document.title = 'Pressed'">
      ${
        "<i></i>".repeat(21_000)
      }<p style="margin:0;height:400px"><template shadowrootmode="closed"><iframe src="${closed}"></iframe></template></p>`),
    );
    const send = devtoolsOf(server, tab);
    const frame = await eventually(() => page.frames().find((frame) => frame.url() === closed));
    await frame.click("input");
    await frame.evaluate("seen.length = 0");
    const showsRed = async () => {
      const { data, channels } = decode(
        Uint8Array.fromBase64((await send("Page.captureScreenshot", { format: "png" })).data),
      );
      return data.some((red, at) => at % channels === 0 && red > 200 && data[at + 1] < 50);
    };
    assert(!await showsRed());
    for (
      const [method, params] of [
        ["Input.dispatchMouseEvent", press(50, 50)],
        ["Input.dispatchKeyEvent", { type: "keyDown", key: "a", text: "a" }],
        ["Input.insertText", { text: "a" }],
        ["Page.printToPDF", {}],
      ]
    ) await assert.rejects(send(method, params), /not granted/, method);
    await send("Input.dispatchMouseEvent", press(50, 300));
    await send("Input.dispatchMouseEvent", { ...press(50, 300), type: "mouseReleased" });
    assert.equal(await page.title(), "Pressed");

    // A script could move the frame under the pointer after the check, or lift its mask.
    await send(
      "Runtime.evaluate",
      script("setInterval(() => document.getAnimations().forEach((one) => one.cancel()))"),
    );
    await assert.rejects(send("Input.dispatchMouseEvent", press(50, 300)), /input was stopped/);
    assert(!await showsRed());
    assert.deepEqual(await frame.evaluate("seen"), []);

    const answer = frame.evaluate("confirm('canary')");
    await eventually(() => server.heard.some((text) => text.includes("hiddenDialog")));
    await assert.rejects(
      send("Page.handleJavaScriptDialog", { accept: true, promptText: "" }),
      /not granted/,
    );
    await (await eventually(() => person.dialogs.pop())).dismiss();
    assert.equal(await answer, false);
    assert(!server.heard.some((text) => text.includes("canary")));
  },

  async "a revoked site's messages, bodies and objects are out of reach at once"(
    { site, person, server, visit },
  ) {
    const origin = site.url("", "brief.test");
    await wish(person, { action: "grant", site: origin });
    const { tab, page } = await visit(site.page("Open", "brief.test"));
    const send = devtoolsOf(server, tab);
    await send("Network.enable", { maxPostDataSize: 100 });
    const { objectId } =
      (await send("Runtime.evaluate", script("fetch('/').then((answer) => answer.blob())"))).result;
    const { requestId } = await eventually(() =>
      eventsIn(server, "Network.requestWillBeSent").findLast(({ request }) => request.url === `${origin}/`)
    );
    await send("Network.getResponseBody", { requestId });
    await wish(person, { action: "revoke", site: origin });
    await page.evaluate("console.log('canary'), fetch('/canary').then(() => 0)");
    await assert.rejects(send("Network.getResponseBody", { requestId }), /not granted/);
    await assert.rejects(
      send("Runtime.callFunctionOn", { objectId, functionDeclaration: "() => 1" }),
      /not granted/,
    );
    assert(!server.heard.some((text) => text.includes("canary")));
  },
};
