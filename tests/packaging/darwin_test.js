// Every path that depends on the platform, taken as macOS by the staged app under its own permissions.
import assert from "node:assert/strict";
import { existsSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { noracu } from "../cli/command.js";
import { BROWSER_PROGRAM, simulatedMac } from "../rigs/darwin/mac.js";
import { CLOSED_BROWSER } from "../support/browser.js";
import { connect, ROOT } from "../support/client.js";
import { startSite } from "../support/site.js";

/** A real Mac's /Applications would get in the way. */
const ignore = Deno.build.os === "darwin";
const FOR_TESTING = "Google Chrome for Testing";

/** Laid out as Chrome for Testing's archive is: an app with a link and a second program in its framework. */
function archiveFor(arch) {
  const entry = (text, mode) => [new TextEncoder().encode(text), { os: 3, attrs: mode << 16 }];
  const contents = `chrome-mac-${arch}/${FOR_TESTING}.app/Contents`;
  return zipSync({
    [`${contents}/MacOS/${FOR_TESTING}`]: entry(BROWSER_PROGRAM, 0o100755),
    [`${contents}/Frameworks/Versions/1/Helper`]: entry("", 0o100755),
    [`${contents}/Frameworks/Versions/Current`]: entry("1", 0o120755),
  });
}

for (const arch of ["arm64", "x64"]) {
  Deno.test(
    `as macOS on ${arch}, noracu fetches that processor's browser and works in it`,
    { ignore },
    async () => {
      using mac = simulatedMac(arch);
      await using site = startSite();
      const env = { NORACU_DISABLE_AUTO_INSTALL: "", PLAYWRIGHT_DOWNLOAD_HOST: site.url("/mirror") };
      await using server = await connect(mac.options(env));
      (await server.fails("browser_not_found", "browser_launch")).has("answered 404");
      const path = site.requests[0].slice("127.0.0.1".length);
      assert(path.endsWith(`/mac-${arch}/chrome-mac-${arch}.zip`), path);
      site.route(path, () => new Response(archiveFor(arch)));

      const view = await server.ok("browser_navigate", { url: site.page(`<label>Guest <input></label>`) });
      await server.ok("browser_fill", { element_index: view.index('textbox "Guest"'), value: "Marble" });
      await server.ok("browser_press_key", { key: "cmd+a" });
      await server.ok("browser_press_key", { key: "x" });
      (await server.ok("browser_snapshot")).has('"x"').lacks("Marble");
      assert.equal((await server.ok("browser_screenshot")).images.length, 1);

      const program = Deno.readTextFileSync(join(mac.home, "started")).trim();
      assert(program.startsWith(join(mac.home, "Library/Caches/ms-playwright/")), program);
      const current = join(program, "../../Frameworks/Versions/Current");
      assert.deepEqual([readlinkSync(current), statSync(join(current, "Helper")).mode & 0o100], ["1", 0o100]);
      // The Mac layer is on by default, and gets as far as its helper, which only a Mac can build.
      (await server.fails("unsupported_platform", "mac_apps")).has("lacks noracu-helper");
    },
  );
}

Deno.test("as macOS, the extension is set up, and doctor starts the browser", { ignore }, async () => {
  using mac = simulatedMac("arm64");
  const program = mac.installApp("Google Chrome", "999.0");
  const installed = await noracu(["extension", "install", "chrome"], mac.options());
  assert.equal(installed.code, 0, installed.stderr);
  assert(existsSync(join(mac.home, "Library/Application Support/Google/Chrome/NativeMessagingHosts")));

  const { checks } = JSON.parse((await noracu(["doctor", "--json"], mac.options())).stdout);
  const found = Object.fromEntries(checks.map((check) => [check.name, check]));
  assert(found.browser.detail.endsWith(`${program} starts and runs a page`), found.browser.detail);
  assert.deepEqual([found["browser links"].status, found.chrome_host.status], ["warning", "ok"]);
  assert.match(found.engine.detail, /could not be run \(ENOENT\)/);
  assert.doesNotMatch(JSON.stringify(checks), /NotCapable|Requires \w+ access|cannot be checked/);
});

Deno.test(
  "as macOS, a build with another bundle id comes first, unless it is out of date",
  { ignore },
  async () => {
    using mac = simulatedMac("x64");
    const chrome = mac.installApp("Google Chrome", "999.0");
    const outdated = mac.installApp("Chromium", "120.0.6099.0");
    const separate = mac.installApp(FOR_TESTING, "998.0.1.2");
    for (const program of [chrome, outdated, separate]) mac.write(program, "#!/bin/sh\nexit 1");
    await using server = await connect(mac.options());
    const assertStarts = async (program) =>
      (await server.fails("launch_failed", "browser_launch")).has(program);

    await assertStarts(separate);
    const lastVersion = join(mac.home, ".noracu/browser-profile/Last Version");
    mac.write(lastVersion, "999.0.1.2");
    await assertStarts(chrome);
    for (const path of [lastVersion, separate]) Deno.removeSync(path);
    await assertStarts(chrome);
    Deno.removeSync(chrome);
    await assertStarts(outdated);
  },
);

Deno.test(
  "as macOS, a grant that Playwright lacks is named, and not laid to the browser",
  { ignore },
  async () => {
    using mac = simulatedMac("arm64");
    const grants = ["read", "write", "env", "run", "sys=osRelease,homedir,uid"].map((name) =>
      `--allow-${name}`
    );
    const preload = `--preload=${ROOT}tests/rigs/darwin/preload.js`;
    const args = ["run", "--quiet", "--no-prompt", ...grants, preload, `${ROOT}build/app/main.js`];
    await using server = await connect({ ...mac.options(CLOSED_BROWSER), command: Deno.execPath(), args });
    (await server.fails("launch_failed", "browser_launch")).has(
      "noracu could not take control",
      'access to "cpus"',
    );
  },
);

Deno.test("as macOS, a shell's session starts and stops", { ignore }, async () => {
  using mac = simulatedMac("arm64");
  const called = await noracu(["call", "--session", "work", "mac_apps"], mac.options());
  const stopped = await noracu(["session", "stop", "work"], mac.options());
  assert.match(called.stdout, /lacks noracu-helper/, called.stderr);
  assert.equal(stopped.code, 0, stopped.stderr);
});
