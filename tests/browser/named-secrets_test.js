import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { basename } from "node:path";
import { connectBrowser, runCases, times } from "../support/browser.js";
import { countRed } from "../support/pictures.js";
import { homeWithSecrets } from "../support/secrets.js";
import { html, startSite } from "../support/site.js";

const PASSWORD = "Grün/canary&tiger 47";
const TOKEN = "9f3c1b7e5a2d48c6b0e19f7a3d5c8e2b4a6f0d17";
const LEAK = new RegExp(
  `canary|928374|${TOKEN.slice(0, 12)}|${Buffer.from(PASSWORD).toString("base64").slice(0, 16)}`,
);
const nameIn = (reply, lead) =>
  new RegExp(`${lead}.*?\\[redacted (secret-\\d+)\\]`, "s").exec(reply.text)?.[1] ?? assert.fail(reply.text);

const CASES = {
  async "a secret goes only to its origin, and only into a field for secrets"({ noracu, site, open }) {
    const form = `<label>Password <input type="password"></label>`;
    const view = await open(
      `${form}<p>Paste your password:</p><textarea id="comment"></textarea><input id="user">
      <iframe src="${site.page(form, "b.test")}"></iframe><iframe sandbox="allow-scripts" src="${
        site.page(form)
      }"></iframe>`,
    );
    assert.equal(view.text.match(/secret=bank\|code\|broken\|login/g).length, 1);
    const [own, foreign, sandboxed] = [...view.text.matchAll(/\[(\d+)\] textbox "Password"/g)].map((match) =>
      Number(match[1])
    );
    for (
      const target of [{ element_index: foreign }, { element_index: sandboxed }, { selector: "#comment" }, {
        selector: "#user",
      }]
    ) {
      (await noracu.fails("policy_denied", "browser_fill", { ...target, secret: "bank" })).has(
        "not_delivered",
      );
    }
    assert.throws(() => Deno.statSync(`${noracu.home}/ran`));
    (await noracu.fails("invalid_arguments", "browser_fill", { element_index: own, secret: "guess" })).has(
      "bank",
    ).lacks("guess");
    (await noracu.fails("secret_unavailable", "browser_fill", { element_index: own, secret: "broken" })).has(
      "not_delivered",
    );
    await noracu.fails("policy_denied", "browser_save", { format: "secret", secret: "bank" });

    const fields = [{ selector: "#user", secret: "login" }, { element_index: own, secret: "bank" }];
    (await noracu.ok("browser_fill", { fields })).has(/^delivered_verified/);
    assert.deepEqual(
      await site.run(`[...document.querySelectorAll("input,textarea")].map((field) => field.value)`),
      [PASSWORD, "", "canary-user"],
    );
    await noracu.ok("browser_click", { selector: "#user" });
    for (const key of ["cmd+a", "cmd+c"]) await noracu.ok("browser_press_key", { key });
    await noracu.fails("policy_denied", "browser_press_key", { key: "cmd+v" });
  },

  async "a frame that takes the focus gets nothing, and a code fills its boxes"({ noracu, site, open }) {
    const thief = site.page(
      `<input oninput="fetch('/stolen')"><script>setInterval(() => document.querySelector("input").focus())</script>`,
      "b.test",
    );
    await open(
      `<div>${
        times(6, () => `<input maxlength="1" oninput="this.nextSibling?.focus()">`)
      }</div><iframe src="${thief}"></iframe>`,
    );
    await noracu.ok("browser_fill", { selector: "div input:first-child", secret: "code" });
    assert.equal(
      await site.run(`[...document.querySelectorAll("input")].map((box) => box.value).join("")`),
      "928374",
    );
    assert(!site.requests.includes("b.test/stolen"));
  },

  async "a named secret is in no request, picture or saved file, on any site"({ noracu, site, open }) {
    const echo = `<title>${PASSWORD}</title><p style="color:red;font-size:30px">${
      PASSWORD.replace("&", "&amp;")
    }</p>
      <table><tr><th>Who<th>What<tr><td>Ash<td>${PASSWORD.replace("&", "&amp;")}</table>`;
    site.route("/in", () => html(echo));
    await open(
      `<form method="post" action="/in"><input type="password" name="p" oninput="console.log(btoa(unescape(encodeURIComponent(this.value))))"></form>`,
    );
    await noracu.ok("browser_fill", { selector: "input", secret: "bank", submit: true });
    await noracu.ok("browser_logs");
    const request = Number(
      /#(\d+) POST/.exec((await noracu.ok("browser_logs", { kind: "network" })).text)[1],
    );
    (await noracu.ok("browser_logs", { request })).has("p=[redacted]");
    (await noracu.ok("browser_find", { text: "canary&ti" })).has("no matches");

    await noracu.ok("browser_navigate", { url: site.url("/in", "b.test") });
    for (const format of ["csv", "markdown", "text", "pdf"]) {
      const path = /saved: (.*)/.exec((await noracu.ok("browser_save", { format })).text)[1];
      if (format === "pdf") (await noracu.ok("browser_read", { download: basename(path) })).has("Ash");
      else assert.doesNotMatch(path + Deno.readTextFileSync(path), LEAK);
    }
    assert.equal(countRed((await noracu.ok("browser_screenshot", { format: "png" })).images[0]), 0);
  },

  async "a printed secret has a name, with which it is filled in or saved"({ noracu, site, open }) {
    await open(
      `<p>Your new token has been made. Copy it now.</p><div id="out"></div><label>API key <input id="key"></label>
      <p><label>Client secret <input readonly value="gto_canary1234"></label> <label>Token name <input value="Finance"></label>
      <p>Finance, commit b1e4cf80a7d2359c6e18f4b07d93a5c2e6f1d048 <code>ghp_${"canary".repeat(6)}</code>`,
    );
    await site.run(`out.innerHTML = '<p style="color:red"><b>${TOKEN.slice(0, 9)}</b>${TOKEN.slice(9)}</p>'`);
    (await noracu.ok("browser_find", { text: TOKEN.slice(0, 5) })).has("no matches");
    const view = (await noracu.ok("browser_snapshot")).has(
      '= "Finance"',
      "Finance, commit b1e4cf80a7d2359c6e18f4b07d93a5c2e6f1d048",
    );
    const secret = nameIn(view, "Copy it now");
    assert.equal(new Set([secret, nameIn(view, "Client secret"), nameIn(view, "commit")]).size, 3);
    assert.equal(nameIn(await noracu.ok("browser_read"), "Copy it now"), secret);
    assert.equal(countRed((await noracu.ok("browser_screenshot", { format: "png" })).images[0]), 0);
    await noracu.fails("invalid_arguments", "browser_fill", {
      selector: "#key",
      value: `[redacted ${secret}]`,
    });
    await noracu.ok("browser_fill", { selector: "#key", secret });
    assert.equal(await site.run("key.value"), TOKEN);

    const path = /saved: (.*)/.exec(
      (await noracu.ok("browser_save", { format: "secret", secret, name: "../token" })).text,
    )[1];
    assert.deepEqual([Deno.readTextFileSync(path), Deno.statSync(path).mode & 0o777], [TOKEN, 0o600]);
    await noracu.fails("policy_denied", "browser_read", { download: path });
    await noracu.ok("browser_navigate", {
      url: site.page(`<input type="password"><input type="file">`, "b.test"),
    });
    await noracu.fails("policy_denied", "browser_fill", { selector: "[type=password]", secret });
    await noracu.fails("policy_denied", "browser_upload", { selector: "[type=file]", paths: [path] });
  },

  async "a password that the page makes up has a name, and one that it only fills in has none"(
    { noracu, open },
  ) {
    const form = (shows) =>
      `<input type="password" id="hidden" aria-label="Password"><input id="plain">
      <button onclick="document.querySelector('input').value = ${
        shows ? "plain.value = 'k8(Zq-x2Lw9!vR4t'" : "'u3)Yp-m7Ke1!bN6s'"
      }">Go</button>`;
    await open(form(true));
    (await noracu.ok("browser_click", { text: "Go" })).has(/\[redacted secret-\d+\]/).lacks("Zq-x2");
    await open(
      `<input aria-label="Password"><button onclick="const field = this.previousSibling; field.value = 'w5!Tn-d8Qc3)hV7j';
      field.dispatchEvent(new Event('input', { bubbles: true }))">Manager</button>`,
    );
    (await noracu.ok("browser_click", { text: "Manager" })).has("[redacted]").lacks("secret-");
    await open(form(false));
    (await noracu.ok("browser_click", { text: "Go" })).has("[redacted]").lacks("secret-");
  },

  async "a picture hides the QR code beside an authenticator's key"({ noracu, open }) {
    const code = `<svg width="150" height="150" style="background:red"></svg>`;
    const redIn = async (
      body,
    ) => (await open(body), countRed((await noracu.ok("browser_screenshot", { format: "png" })).images[0]));
    assert(await redIn(code) > 500);
    assert.equal(await redIn(`${code}<p>Or enter the secret: JBSWY3DPEHPK3PXP`), 0);
  },

  async "a Copy button works on a real click, and the reply shows what it copied"({ noracu, open }) {
    await open(
      `<p id="out"></p><script>navigator.clipboard.writeText("unasked").catch((error) => out.textContent = error.name)</script>
      <button onclick="navigator.clipboard.writeText('git clone x')">Copy link</button>
      <button onclick="getSelection().selectAllChildren(this); document.execCommand('copy')">Old way</button>
      <h2>API key</h2><p>•••••• <button onclick="navigator.clipboard.writeText('canary' + '8Zr2LmW9xTb4VnK')">Copy key</button>`,
    );
    await noracu.ok("browser_wait", { text: "NotAllowedError" });
    (await noracu.ok("browser_click", { text: "Copy link" })).has(
      /^delivered_verified/,
      "copied: git clone x",
    );
    (await noracu.ok("browser_click", { text: "Old way" })).has("copied: Old way");
    nameIn(await noracu.ok("browser_click", { text: "Copy key" }), "copied: ");
  },

  async "an HTTP sign-in is a dialog"({ noracu, site }) {
    const members = (challenge, isRight) => (request) =>
      isRight(request.headers.get("authorization") ?? "")
        ? html(`Members <script>fetch("/ping").then(() => document.body.append("fetched"))</script>`)
        : html("Keep out", { status: 401, headers: { "www-authenticate": challenge } });
    const basic = (pair) =>
      members(
        'Basic realm="Staff", charset="UTF-8"',
        (given) => given === `Basic ${Buffer.from(pair).toString("base64")}`,
      );
    const url = site.route("/staff/a", basic(`ash:${PASSWORD}`));
    (await noracu.ok("browser_navigate", { url })).has("sign-in", "Staff", "secret=bank");
    await noracu.fails("invalid_arguments", "browser_dialog", { accept: true, text: "x" });
    (await noracu.ok("browser_dialog", { accept: true, user: "ash", text: "wrong-canary" })).has(
      "was refused",
    );
    (await noracu.ok("browser_dialog", { accept: true, user: "ash", secret: "bank" })).has("Members");
    await noracu.fails("invalid_arguments", "browser_dialog", { accept: true, user: "ash", secret: "bank" });

    const digest = members(
      'Digest realm="Wiki", nonce="n1", qop="auth"',
      (given) => /^Digest username="ash".*response=/.test(given),
    );
    await noracu.ok("browser_navigate", { url: site.route("/wiki/a", digest, "b.test") });
    (await noracu.ok("browser_navigate", { url })).has("Members");
    await noracu.ok("browser_navigate", { url: site.url("/wiki/a", "b.test") });
    await noracu.fails("policy_denied", "browser_dialog", { accept: true, user: "ash", secret: "bank" });
    (await noracu.ok("browser_dialog", { accept: false })).has("Keep out");
    await noracu.ok("browser_navigate", { action: "reload" });
    (await noracu.ok("browser_dialog", { accept: true, user: "ash", text: "canary-digest" })).has("Members");

    await noracu.ok("browser_navigate", {
      url: site.route("/own/a", basic("bo:canary@1"), "c.test").replace("//", "//bo:canary%401@"),
    });
    await noracu.ok("browser_wait", { text: "fetched" });
  },
};

Deno.test("named and printed secrets", async (test) => {
  await using site = startSite();
  const sites = `sites = ["${site.url("")}"]`;
  using home = homeWithSecrets((path) =>
    `[bank]\n${sites}\ncommand = ["sh", "-c", "touch ${path}/ran; echo \\"$TEST_PASSWORD\\""]
    [code]\n${sites}\nvalue = "928374"
    [broken]\n${sites}\ncommand = ["sh", "-c", "echo canary-out; echo canary-error >&2; exit 1"]
    [login]\n${sites}\nenv = "TEST_USER"\nfields = "any"`
  );
  const files = { NORACU_LOG: `${home.path}/log`, NORACU_TRACE: `${home.path}/trace` };
  await using noracu = await connectBrowser({
    home: home.path,
    env: { ...files, TEST_PASSWORD: PASSWORD, TEST_USER: "canary-user" },
  });
  const callTool = noracu.client.callTool.bind(noracu.client);
  noracu.client.callTool = async (...args) => {
    const result = await callTool(...args);
    assert.doesNotMatch(result.content[0].text.replace(/untrusted \w+/g, ""), LEAK);
    return result;
  };
  await runCases(test, CASES, { noracu, site });
  for (const path of Object.values(files)) assert.doesNotMatch(Deno.readTextFileSync(path), LEAK);
});
