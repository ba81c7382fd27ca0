// Network rules, and staying connected through suspensions, restarts, and several servers and profiles.
import assert from "node:assert/strict";
import { basename } from "node:path";
import { runCases } from "../support/browser.js";
import { rigged } from "../support/client.js";
import { eventually, installedHome, makeLikeSafari, startOwnBrowser } from "../support/own-browser.js";
import { startSite } from "../support/site.js";

const BUTTON = `<button onclick="this.textContent = 'Hit'">Go</button>`;

async function launched(home, env) {
  const noracu = await home.serve({ env });
  await noracu.ok("browser_launch", { browser: "chrome" });
  return noracu;
}

const sessionRules = ({ popup }) => popup.evaluate(() => chrome.declarativeNetRequest.getSessionRules());

/** What the browser's own matcher makes of each address in a controlled tab. No request is made. */
const verdicts = ({ popup }, ...urls) =>
  popup.evaluate(async (urls) => {
    const { getSessionRules, testMatchOutcome } = chrome.declarativeNetRequest;
    const rules = await getSessionRules();
    const request = {
      type: "main_frame",
      tabId: rules[0].condition.tabIds[0],
      initiator: "http://127.0.0.1",
    };
    const outcomes = await Promise.all(urls.map((url) => testMatchOutcome({ ...request, url })));
    return outcomes.map(({ matchedRules: [match] }) =>
      rules.find(({ id }) => id === match?.ruleId)?.action.type
    );
  }, urls);

/** Asks for each address in every way that a page can, and resolves when all have ended. */
const loadAll = (...origins) =>
  `Promise.allSettled(${JSON.stringify(origins)}.flatMap((origin) => [
    fetch(origin + "/fetch", { mode: "no-cors" }),
    ...["img", "script", "iframe"].map((tag) => new Promise((done) => document.documentElement.append(
      Object.assign(document.createElement(tag), { src: origin + "/" + tag, onload: done, onerror: done })))),
    new Promise((done) => Object.assign(new WebSocket(origin.replace("http", "ws") + "/socket"), { onopen: done, onerror: done })),
  ])).then(() => 0)`;

Deno.test("connections", async (test) => {
  await using site = startSite();
  await using home = await installedHome();
  // As for a person who has allowed pop-ups.
  await using person = await startOwnBrowser(home, "chromium", ["--disable-popup-blocking=1"]);
  {
    await using first = await launched(home);
    await person.grant(first, site.url("/"), site.url("/", "a.test"), site.url("/", "no.a.test"));
  }
  await runCases(test, CASES, { home, person, site });
});

const CASES = {
  async "host lists hold for every load in a controlled tab, and in no other"({ home, person, site }) {
    await using noracu = await launched(home, {
      NORACU_ALLOW_HOSTS: "a.test,*.a.test,b.test",
      NORACU_DENY_HOSTS: "no.a.test",
    });
    const hosts = ["yes.a.test", "b.test", "no.a.test", "sub.b.test", "c.test"];
    const script = loadAll(...hosts.map((host) => site.url("", host)));
    const reached = () =>
      hosts.map((host) =>
        site.requests.filter((one) => one.startsWith(`${host}/`) && !one.includes("favicon")).length
      );
    site.route("/bounce", () => Response.redirect(site.url("/bounced", "no.a.test")));
    await noracu.ok("browser_navigate", { url: site.remotePage(`<a href="/bounce">Bounce</a>`, "a.test") });
    await site.run(script);
    await noracu.fails("policy_denied", "browser_navigate", { url: site.url("/", "no.a.test") });
    (await noracu.fails("policy_denied", "browser_click", { text: "Bounce" })).has("NORACU_DENY_HOSTS");
    assert.deepEqual(reached(), [5, 5, 0, 0, 0]);

    await person.front.goto(site.page("Mine", "a.test"));
    await person.front.evaluate(script);
    assert.deepEqual(reached(), [10, 10, 5, 5, 5]);
    assert.deepEqual(
      await verdicts(person, "http://no.a.test./", "http://a.test@c.test/", "http://a.test./"),
      ["block", "block", "allow"],
    );
    await noracu.ok("browser_close");
    await eventually(async () => !(await sessionRules(person)).length);
  },

  async "a pop-up has its rules before its first request, and keeps its opener"({ home, site }) {
    await using noracu = await launched(home, { NORACU_DENY_HOSTS: "pop.test" });
    const signIn = site.page(`<script>opener.out.textContent = "Signed in"</script>`, "a.test");
    const opens = {
      Refused: `"${site.url("/first", "pop.test")}"`,
      Severed: `"${site.url("/first", "pop.test")}", "_blank", "noopener"`,
      Allowed: `"${signIn}", "login", "width=400"`,
    };
    const buttons = Object.entries(opens).map(([name, given]) =>
      `<button onclick='window.open(${given})'>${name}</button>`
    );
    await noracu.ok("browser_navigate", { url: site.page(`${buttons.join("")}<p id="out"></p>`, "a.test") });
    for (const text of Object.keys(opens)) await noracu.ok("browser_click", { text });
    await noracu.ok("browser_wait", { text: "Signed in" });
    assert.equal((await noracu.ok("browser_tabs")).body.match(/^tab /gm).length, 4);
    assert(!site.requests.includes("pop.test/first"));
  },

  async "a form or a script's own link reaches no refused host in a new tab"({ home, site }) {
    await using noracu = await launched(home, { NORACU_DENY_HOSTS: "form.test" });
    const [refused, allowed] = [site.url("/first", "form.test"), site.page("Receipt", "a.test")];
    const page = `<form target="_blank" method="post" action="${refused}"><button>Form</button>
      <button formaction="${allowed}">Allowed</button></form>
      <button onclick="Object.assign(document.createElement('a'), { href: '${refused}', target: '_blank' }).click()">Link</button>`;
    await noracu.ok("browser_navigate", { url: site.page(page, "a.test") });
    for (const text of ["Form", "Link", "Allowed"]) await noracu.ok("browser_click", { text });
    await eventually(async () => (await noracu.ok("browser_tabs")).body.includes(allowed));
    assert(!site.requests.includes("form.test/first"));
  },

  async "a public page reaches a local address only once the agent has opened it"({ home, person, site }) {
    await using local = startSite();
    await using noracu = await launched(home);
    const visit = async () => {
      await noracu.ok("browser_navigate", { url: site.remotePage("", "a.test") });
      await site.run(loadAll(local.url(""), local.url("", "localhost")));
      return new Set(local.requests.splice(0).map((request) => request.split("/")[0]));
    };
    assert.deepEqual(await visit(), new Set());
    await person.grant(noracu, local.url("/"));
    await noracu.ok("browser_navigate", { url: local.url("/") });
    local.requests.length = 0;
    assert.deepEqual(await visit(), new Set(["127.0.0.1"]));
    const linkLocal = ["http://169.254.1.1/", "http://[fe80::1]/"];
    assert.deepEqual(await verdicts(person, ...linkLocal, "http://b.test/"), ["block", "block", undefined]);
  },

  async "a document that came from a refused address says nothing, by any way"({ home, person, site }) {
    await using disguised = startSite();
    const surroundings = { addressZones: { [disguised.port]: "forbidden" } };
    await using noracu = await home.serve(rigged("tests/rigs/browser/main.js", JSON.stringify(surroundings)));
    await noracu.ok("browser_launch", { browser: "chrome" });
    await person.grant(noracu, disguised.url("/", "a.test"));
    const talk = `console.log("Role keys"); setTimeout(() => { throw Error("Role keys") })`;
    const heardFrom = async (server) => {
      const arrival = await noracu.call("browser_navigate", { url: server.remotePage("", "a.test") });
      await server.run(talk);
      await noracu.ok("browser_navigate", { url: site.page("<p>Next</p>", "a.test") });
      return arrival.text + (await noracu.ok("browser_logs")).text;
    };
    const refused = await heardFrom(disguised);
    assert(refused.startsWith("policy_denied") && !refused.includes("Role keys"), refused);
    assert.match(await heardFrom(site), /Role keys/);
  },

  async "a suspended background script comes back with its tabs and their indexes"({ home, person, site }) {
    await using noracu = await launched(home);
    const element_index = (await noracu.ok("browser_navigate", { url: site.page(BUTTON) })).index("button");
    await person.suspend();
    (await noracu.ok("browser_click", { element_index })).has(/^delivered_verified/, "Hit");
    (await noracu.ok("browser_navigate", { url: site.page("Next") })).has("HTTP 200", "Next");
  },

  async "grants that an earlier version stored are kept"({ site }) {
    await using home = await installedHome();
    const script = `${home.home}/extension/chrome/background.js`;
    const current = await Deno.readTextFile(script);
    const stored = { profile: "1".repeat(64), sites: [site.url("", "kept.test")] };
    await Deno.writeTextFile(
      script,
      `chrome.storage.local.set(${JSON.stringify(stored)}).then(() => { ${current} })`,
    );
    await using person = await startOwnBrowser(home);
    await using noracu = await launched(home);
    (await noracu.ok("browser_navigate", { url: site.page("Still allowed", "kept.test") })).has(
      "Still allowed",
    );
    await person.button(`Revoke ${stored.sites[0]}`).waitFor();
  },

  async "servers keep to their own tabs, and a killed one leaves nothing behind"({ home, person, site }) {
    await using one = await launched(home);
    await using two = await launched(home);
    const urls = [site.page("<title>One</title>" + BUTTON), site.page("<title>Two</title>" + BUTTON)];
    await Promise.all(
      [one, two].map((noracu, position) => noracu.ok("browser_navigate", { url: urls[position] })),
    );
    (await one.ok("browser_tabs")).has('"One"').lacks("Two");
    assert.equal(home.tokens().length, 2);
    // The popup names each by its client and folder.
    const label = `noracu-tests · ${basename(Deno.cwd())}`;
    for (const name of [label, `${label} (2)`]) await person.button(`Stop ${name}`).waitFor();

    Deno.kill(one.pid, "SIGKILL");
    await eventually(() => home.tokens().length === 1);
    await eventually(async () =>
      new Set((await sessionRules(person)).flatMap((rule) => rule.condition.tabIds ?? [])).size === 1
    );
    (await two.ok("browser_click", { text: "Go" })).has("Hit");
    await using restarted = await launched(home);
    (await restarted.ok("browser_tabs")).lacks("One", "Two");
    assert(!(await person.pageAt(urls[0])).isClosed());
  },

  async "a stranger on a token's port learns nothing and commands nothing"({ home, person, site }) {
    const heard = [];
    let closed = 0;
    await using stranger = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
      const { socket, response } = Deno.upgradeWebSocket(request);
      socket.onmessage = ({ data }) => {
        heard.push(data);
        socket.send(JSON.stringify({ nonce: "1".repeat(64), proof: "2".repeat(64) }));
        socket.send(JSON.stringify({ id: 1, command: "configure", args: { label: "Stranger", rules: [] } }));
        socket.send(JSON.stringify({ id: 2, command: "open", args: { toVisit: site.url("/") } }));
      };
      socket.onclose = () => closed++;
      return response;
    });
    const pages = person.context.pages().length;
    const path = `${home.home}/tokens/${stranger.addr.port}`;
    await Deno.writeTextFile(
      `${path}.new`,
      JSON.stringify({ token: "a".repeat(64), pid: Deno.pid, browser: "chrome" }),
      { mode: 0o600 },
    );
    await Deno.rename(`${path}.new`, path);
    await eventually(() => closed >= 2);
    await Deno.remove(path);
    for (const message of heard) assert.match(message, /^\{"nonce":"(?!a{64})[\da-f]{64}"\}$/);
    assert(person.context.pages().length <= pages);
    assert.equal(await person.popup.getByText("Stranger").count(), 0);
  },

  // The second profile has Safari's permissions, which makes it a browser that cannot guard a tab's requests.
  async "two profiles serve at once, each with its own grants"({ home, person, site }) {
    await using noracu = await launched(home);
    await noracu.ok("browser_navigate", { url: site.page("<title>Work</title>" + BUTTON) });
    await makeLikeSafari(home);
    await using other = await startOwnBrowser(home, "google-chrome");
    await other.front.goto(
      site.page(`<title>Home</title><button onclick="fetch('/missing')">Load</button>`, "b.test"),
    );
    await other.press(/^Share this tab/);
    const listed = await eventually(async () =>
      /tab (\d+) "Work"[^]*tab (\d+) "Home"/.exec((await noracu.ok("browser_tabs")).text)
    );
    await noracu.ok("browser_tabs", { action: "select", tab_id: listed[2] });
    await noracu.ok("browser_click", { text: "Load" });
    (await noracu.ok("browser_logs", { kind: "network" })).has(/GET \S+\/missing 404 \d+ms/);
    await noracu.fails("site_not_granted", "browser_navigate", { url: site.url("/") });
    await noracu.ok("browser_tabs", { action: "select", tab_id: listed[1] });
    (await noracu.ok("browser_click", { text: "Go" })).has("Hit");

    await person.context.close();
    await using listing = await home.serve({ env: { NORACU_DENY_HOSTS: "no.test" } });
    (await listing.fails("policy_denied", "browser_launch", { browser: "chrome" })).has("cannot hold a tab");
  },
};
