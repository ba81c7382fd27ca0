// What the agent may reach, with the real extension, real native messaging and the popup.
import assert from "node:assert/strict";
import { runCases } from "../support/browser.js";
import { connectOwnBrowser, eventually, showsRed } from "../support/own-browser.js";
import { startSite } from "../support/site.js";

const PRIVATE = "<title>Private title</title><p>Private text</p><button>Pay</button>";
const isUntouched = (page) =>
  page.evaluate(() =>
    [alert, console.log, fetch, setTimeout].every((one) => /^function \w+\(\) \{ \[native/.test(String(one)))
  );

Deno.test("access", async (test) => {
  await using site = startSite();
  await using own = await connectOwnBrowser({ env: { NORACU_ALLOW_EVAL: "1" } });
  await own.person.grant(own.noracu, site.url("/"));
  await runCases(test, CASES, { ...own, site });
});

const CASES = {
  async "a site is not loaded until the person allows it, and not read once they revoke it"(
    { noracu, person, site },
  ) {
    const url = site.page(PRIVATE, "one.test");
    const { origin } = new URL(url);
    await noracu.fails("site_not_granted", "browser_navigate", { url });
    await person.press(`Dismiss ${origin}`);
    await noracu.fails("site_not_granted", "browser_tabs", { action: "new", url });
    await noracu.ok("browser_tabs", { action: "close" });
    assert(!site.requests.some((request) => request.startsWith("one.test")));

    await person.press(`Allow ${origin}`);
    const element_index = (await noracu.ok("browser_navigate", { url })).index("button");
    await person.press(`Revoke ${origin}`);
    await noracu.fails("site_not_granted", "browser_click", { element_index });
    await noracu.fails("site_not_granted", "browser_navigate", { action: "reload" });
    (await noracu.ok("browser_tabs")).lacks("one.test", "Private");
    await person.press(`Dismiss ${origin}`);
  },

  async "a tab that is led to another site shows nothing of it, to any tool"({ noracu, person, site, open }) {
    const url = site.page(
      `${PRIVATE}<script>setInterval(() => console.log("Private log", fetch("/Private")), 50)</script>
      <iframe src="${site.page(`<img src="/Private.png">`)}?Private"></iframe>`,
      "two.test",
    );
    site.route("/away", () => Response.redirect(`${url}?Private`));
    await open(`<a href="/away">Away</a>`);
    const replies = [await noracu.fails("site_not_granted", "browser_click", { text: "Away" })];
    for (
      const [tool, args] of Object.entries({
        snapshot: {},
        read: {},
        find: { text: "Pay" },
        screenshot: {},
        click: { x: 20, y: 60 },
        press_key: { key: "Enter" },
        evaluate: { js: "document.title" },
        dialog: { accept: true },
        wait: { text: "text", timeout_ms: 0 },
      })
    ) replies.push(await noracu.fails("site_not_granted", `browser_${tool}`, args));
    for (const kind of ["console", "network"]) replies.push(await noracu.ok("browser_logs", { kind }));
    replies.push(
      await noracu.ok("browser_tabs"),
      await noracu.call("browser_wait", { url: "two", timeout_ms: 0 }),
    );
    for (const reply of replies) reply.lacks("two.test", "Private", "met after");
    assert(await isUntouched(await person.pageAt(`${url}?Private`)));
    await person.press(`Dismiss ${new URL(url).origin}`);
    (await noracu.ok("browser_navigate", { action: "back" })).has('link "Away"');
    assert.equal(await person.button(`Allow ${new URL(url).origin}`).count(), 0, "leaving asks for nothing");
  },

  async "a frame from another site needs its own grant"({ noracu, person, site, open }) {
    const inner = site.page(
      `<body style="margin:0;background:#f00" onclick="parent.postMessage('hit', '*')">${PRIVATE}<iframe srcdoc="Private too"></iframe>`,
      "three.test",
    );
    const frame = `<iframe style="border:0" src="${inner}"></iframe>`;
    const view = await open(
      `<body style="margin:0">${frame}<p id="host"></p><script>onmessage = () => clicks.push(1);
      host.attachShadow({ mode: "open" }).innerHTML = '${frame}'</script>`,
    );
    view.has(/site_not_granted[^]*site_not_granted/).lacks("Private");
    (await noracu.ok("browser_find", { text: "Private" })).has("no matches");
    (await noracu.fails("site_not_granted", "browser_click", { x: 20, y: 20 })).has("not_delivered");
    assert.deepEqual(await site.run("clicks"), []);
    assert(!await showsRed(noracu));

    await person.press(`Allow ${new URL(inner).origin}`);
    (await noracu.ok("browser_snapshot")).has("Private text", "Private too").lacks("not shown");
    assert(await showsRed(noracu));

    // A frame that was open to the agent closes as it moves on.
    const next = site.page(
      `<body style="background:#f00" onclick="parent.postMessage('hit', '*')">Moved on`,
      "next.test",
    );
    await site.run(
      `host.remove(); new Promise((onload) => Object.assign(document.querySelector("iframe"), { onload, src: "${next}" })).then(() => 0)`,
    );
    (await noracu.ok("browser_snapshot")).has("site_not_granted").lacks("Moved on");
    (await noracu.fails("site_not_granted", "browser_click", { x: 20, y: 20 })).has("not_delivered");
    assert(!await showsRed(noracu));
  },

  async "the person's tabs are out of reach and untouched, even on a granted site"({ noracu, person, site }) {
    const url = site.page(PRIVATE);
    await person.front.goto(url);
    (await noracu.ok("browser_tabs")).lacks(url, "Private title");
    assert(await isUntouched(person.front));
    const answer = await person.popup.evaluate(async () => {
      const [{ id }] = await chrome.tabs.query({ active: true, currentWindow: true });
      return chrome.tabs.sendMessage(id, { site: "" }).catch(String);
    });
    assert.match(answer, /Receiving end does not exist/);
  },

  async "a shared tab is marked and usable, and closing it only hands it back"({ noracu, person, site }) {
    const url = site.page(
      `<title>Mine</title><button onclick="this.textContent = 'Hit'">Go</button>`,
      "four.test",
    );
    await person.front.goto(url);
    const badge = () =>
      person.popup.evaluate(async () => {
        const [{ id }] = await chrome.tabs.query({ active: true, currentWindow: true });
        return chrome.action.getBadgeText({ tabId: id });
      });
    const share = async () => {
      await person.press(/^Share this tab/);
      return Number(
        await eventually(async () => /tab (\d+) "Mine"/.exec((await noracu.ok("browser_tabs")).text)?.[1]),
      );
    };
    assert.doesNotMatch(await badge(), /AI/);
    let tab_id = await share();
    await noracu.ok("browser_tabs", { action: "select", tab_id });
    (await noracu.ok("browser_click", { text: "Go" })).has(/^delivered_verified/, '"Hit"');
    await noracu.fails("not_actionable", "browser_tabs", { action: "resize", width: 500, height: 500 });
    await noracu.ok("browser_navigate", { action: "reload" });
    await eventually(async () => /AI/.test(await badge()));

    // An armed answer does not outlast the sharing.
    await noracu.ok("browser_dialog", { accept: true });
    await person.press("Take back Mine");
    await eventually(async () => !/AI/.test(await badge()));
    (await noracu.ok("browser_tabs")).lacks("Mine");
    const answer = person.front.evaluate(() => confirm("Mine?"));
    await (await eventually(() => person.dialogs.pop())).dismiss();
    assert.equal(await answer, false);

    tab_id = await share();
    (await noracu.ok("browser_tabs", { action: "close", tab_id })).lacks("Mine");
    assert.equal(await person.front.title(), "Mine");
  },

  async "a page can reach neither the bridge nor the extension"({ noracu, home, site, open }) {
    await open("<p>Curious</p>");
    const [port] = home.tokens();
    const fate = await site.run(`new Promise((done) => {
      const socket = new WebSocket("ws://127.0.0.1:${port}/");
      socket.onopen = () => done("open"); socket.onerror = () => done("refused") })`);
    assert.equal(fate, "refused");
    assert.equal(await site.run("typeof chrome.runtime + typeof noracuAgent"), "undefinedundefined");

    // What it can forge opens no tab, and a dialog that it only claims holds nothing up.
    const before = (await noracu.ok("browser_tabs")).body;
    await site.run(
      `for (const event of [{ kind: "link", url: location.href }, { kind: "console", level: "grant" },
      { kind: "dialog", type: "alert", message: "", defaultText: "" }])
      dispatchEvent(new CustomEvent("noracu:event", { detail: JSON.stringify(event) }))`,
    );
    await eventually(async () => (await noracu.call("browser_snapshot")).text.includes("Curious"));
    assert.equal((await noracu.ok("browser_tabs")).body.replace(" dialog open", ""), before);
  },

  async "only web pages load"({ noracu }) {
    for (const url of ["chrome://settings", "javascript:alert(1)", "file:///nowhere", "data:text/html,x"]) {
      await noracu.fails("policy_denied", "browser_navigate", { url });
    }
    (await noracu.ok("browser_navigate", { url: "about:blank" })).has("about:blank").lacks("extension");
  },

  async "the popup shows titles as text, and works by keyboard"({ noracu, person, site, open }) {
    const { popup } = person;
    const title = `<img src=x onerror="document.title = 'owned'"><b>Bold</b>`;
    await open(`<title>${title}</title>`);
    await popup.getByText(title, { exact: true }).waitFor();
    assert.equal(await popup.locator("main img, main b").count(), 0);

    const { origin } = new URL(site.url("/", "five.test"));
    await noracu.fails("site_not_granted", "browser_navigate", { url: origin });
    await noracu.fails("site_not_granted", "browser_navigate", { url: site.url("/", "six.test") });
    // The second request is drawn, and no button is resting.
    for (const host of ["six.test", "five.test"]) {
      await person.button(`Allow ${site.url("", host)}`).click({ trial: true });
    }
    await person.button(`Dismiss ${origin}`).focus();
    for (const key of ["Tab", "Enter", "Enter"]) await popup.keyboard.press(key);
    await person.button(`Revoke ${origin}`).waitFor();
    await popup.keyboard.press("Enter");
    await noracu.fails("site_not_granted", "browser_navigate", { url: site.url("/", "six.test") });
  },

  async "a stop holds until the person resumes, even through a new launch"({ noracu, person, site, open }) {
    await open(`<button onclick="clicks.push(1)">Go</button>`);
    await person.press(/^Stop/);
    await noracu.fails("stopped", "browser_click", { text: "Go" });
    await noracu.ok("browser_close");
    await noracu.ok("browser_launch", { browser: "chrome" });
    await noracu.fails("stopped", "browser_navigate", { url: site.url("/") });
    assert.deepEqual(await site.run("clicks"), []);
    await person.press(/^Resume/);
    (await open("<p>Back at work</p>")).has("Back at work");
  },
};
