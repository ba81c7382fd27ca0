import assert from "node:assert/strict";
import { noracu } from "../cli/command.js";
import { CLOSED_BROWSER, connectBrowser } from "../support/browser.js";
import { homeWithSecrets } from "../support/secrets.js";
import { html, startSite } from "../support/site.js";

Deno.test("an invalid certificate is accepted only for the hosts that the setting names", async () => {
  using folder = homeWithSecrets("");
  const args =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=a.test"
      .split(" ");
  assert(new Deno.Command("openssl", { args, cwd: folder.path }).outputSync().success);
  const [key, cert] = ["key", "cert"].map((name) => Deno.readTextFileSync(`${folder.path}/${name}`));
  const asked = [];
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, key, cert, onListen() {} }, ({ url }) => {
    const { hostname, port } = new URL(url);
    asked.push(hostname);
    return html(`Dev site <img src="https://b.test:${port}/">`);
  });
  const at = (host) => ({ url: `https://${host}:${server.addr.port}/` });
  {
    await using strict = await connectBrowser();
    (await strict.fails("navigation_failed", "browser_navigate", at("a.test"))).has("NORACU_INSECURE_HOSTS");
  }
  await using lenient = await connectBrowser({ env: { NORACU_INSECURE_HOSTS: "a.test" } });
  (await lenient.ok("browser_navigate", at("a.test"))).has("Dev site");
  (await lenient.fails("navigation_failed", "browser_navigate", at("b.test"))).has("NORACU_INSECURE_HOSTS");
  assert.deepEqual([...new Set(asked)], ["a.test"]);
});

Deno.test("sign-in opens the profile with no automation attached, and the server then has its cookies", async () => {
  await using site = startSite();
  using home = homeWithSecrets("");
  const url = site.route(
    "/in",
    () =>
      html(`<script>document.cookie = "who=ash-" + navigator.webdriver + "; max-age=999"; close()</script>`),
  );
  // Without a window Chromium ends once it has written the page out, as it would when the person quits it.
  const env = { ...CLOSED_BROWSER, DISPLAY: ":0", TEST_CHROMIUM_SWITCHES: "--headless --dump-dom" };
  const signIn = () => noracu(["sign-in", url], { home: home.path, env });
  assert.equal((await signIn()).code, 0);

  await using server = await connectBrowser({ home: home.path });
  const page = site.route("/who", ({ headers }) => html(headers.get("cookie")));
  (await server.ok("browser_navigate", { url: page })).has("who=ash-false");
  const refused = await signIn();
  assert.deepEqual([refused.code, refused.stderr.includes("browser_close")], [1, true]);
});

Deno.test("a shell's session fills a named secret, and neither its output nor its files hold it", async () => {
  await using site = startSite();
  using home = homeWithSecrets(`[bank]\nsites = ["${site.url("")}"]\nvalue = "canary-shell-1"`);
  const run = (...args) =>
    noracu(args, { home: home.path, env: { ...CLOSED_BROWSER, NORACU_LOG: `${home.path}/log` } });
  const call = (tool, args) => run("call", "--session", "work", tool, JSON.stringify(args));
  try {
    await call("browser_navigate", {
      url: site.page(
        `<input type="password" oninput="this.after('got ' + this.value); throw Error(this.value)">`,
      ),
    });
    const { stdout, stderr } = await call("browser_fill", { selector: "input", secret: "bank" });
    assert.match(stdout, /got \[redacted\]/);
    assert.doesNotMatch(stdout + stderr + (await call("browser_logs", {})).stdout, /canary/);
  } finally {
    await run("session", "stop", "work");
  }
  const args = ["-rl", "--devices=skip", "canary-shell", home.path];
  assert.equal(
    new TextDecoder().decode(new Deno.Command("grep", { args }).outputSync().stdout),
    `${home.file}\n`,
  );
});
