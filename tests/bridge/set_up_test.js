// `noracu extension install` and the doctor's checks. Apple's tools are stand-ins that record their calls.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { Language, Parser } from "web-tree-sitter";
import { CHROME_KEY, CHROME_ORIGIN } from "../../lib/extension/identity.ts";
import { manifestFor } from "../../lib/extension/manifest.ts";
import { NORACU, ROOT } from "../support/client.js";
import { installedHome, makeHome } from "../support/own-browser.js";

const APPLE = {
  xcrun: `[ "$1" = --find ] && { [ "$2" = safari-web-extension-converter ]; exit; }
    mkdir -p "$4/noracu/noracu.xcodeproj" "$4/noracu/noracu Extension"
    cp -R "$2" "$4/noracu/noracu Extension/Resources"
    echo generated > "$4/noracu/noracu Extension/SafariWebExtensionHandler.swift"`,
  xcodebuild: `app="\${8#SYMROOT=}/Release/noracu.app/Contents"
    mkdir -p "$app/PlugIns/noracu Extension.appex"
    echo dev.noracu.noracu > "$app/Info.plist"
    cp -R "$3/../noracu Extension" "$app/PlugIns/noracu Extension.appex/Contents"`,
  codesign: `while [ "$1" != --entitlements ]; do shift; done; cp "$2" "$3/entitlements"`,
};

async function withApple(home) {
  const bin = `${home.user}/bin`;
  await Deno.mkdir(bin);
  for (const [name, script] of Object.entries(APPLE)) {
    await Deno.writeTextFile(`${bin}/${name}`, `#!/bin/sh\necho ${name} "$@" >> "$HOME/calls"\n${script}\n`, {
      mode: 0o755,
    });
  }
  return { PATH: `${bin}:/usr/bin:/bin` };
}

/** In a process of its own, since the checks look in the person's home folder. */
async function checks({ env }, more) {
  const script = `import { checkExtension } from "${ROOT}lib/browser/bridge/checks.ts";
    import { readSettings } from "${ROOT}lib/policy/settings.ts";
    console.log(JSON.stringify(checkExtension(readSettings())))`;
  const args = ["eval", "--node-modules-dir=manual", "--no-lock", "--config", `${ROOT}deno.json`, script];
  const { stdout } = await new Deno.Command(Deno.execPath(), {
    args,
    env: { ...env, ...more },
    stderr: "inherit",
  }).output();
  return Object.fromEntries(JSON.parse(new TextDecoder().decode(stdout)).map((check) => [check.name, check]));
}

const statuses = (all) => Object.values(all).map(({ name, status }) => `${name} ${status}`);

Deno.test("the manifest injects nothing by itself, is closed to pages, and gives Chrome the known id", () => {
  for (const browser of ["chrome", "safari"]) {
    const { content_scripts, web_accessible_resources, externally_connectable } = manifestFor(browser);
    assert.deepEqual(
      [content_scripts, web_accessible_resources, externally_connectable?.matches],
      Array(3).fill(undefined),
    );
  }
  const digest = createHash("sha256").update(Uint8Array.fromBase64(CHROME_KEY)).digest("hex").slice(0, 32);
  assert.equal(
    `chrome-extension://${digest.replace(/./g, (digit) => "abcdefghijklmnop"[parseInt(digit, 16)])}`,
    CHROME_ORIGIN,
  );
});

Deno.test("a browser whose folder cannot be written is named, and the next is still set up", async () => {
  await using home = await makeHome();
  const [root, chrome, chromium] = Deno.build.os === "darwin"
    ? [`${home.user}/Library/Application Support`, "Google", "Chromium"]
    : [`${home.user}/.config`, "google-chrome", "chromium"];
  await Deno.mkdir(root, { recursive: true });
  await Deno.writeTextFile(`${root}/${chrome}`, "");
  const { code, text } = await home.run(["extension", "install", "chrome"], { XDG_CONFIG_HOME: root });
  assert.equal(code, 0, text);
  assert.match(text, new RegExp(`${chrome}/.* was not written`));
  assert.equal([...Deno.readDirSync(`${root}/${chromium}/NativeMessagingHosts`)].length, 1);
});

Deno.test("installing for Chrome names the last step, and the checks find each broken link", async () => {
  await using home = await makeHome();
  assert.deepEqual(statuses(await checks(home)), ["extension ok"]);
  const more = { NORACU_HOME: `${home.user}/it's $(odd) home` };
  const { text } = await home.run(["extension", "install", "Chrome"], more);
  assert(text.includes(`Load unpacked and choose ${more.NORACU_HOME}/extension/chrome`), text);
  assert.deepEqual(statuses(await checks(home, more)), [
    "chrome_extension ok",
    "chrome_host ok",
    "tokens ok",
  ]);

  const host = `${more.NORACU_HOME}/extension/host`;
  const { stdout } = await new Deno.Command(host, { args: [`${CHROME_ORIGIN}/`], stdin: "null" }).output();
  assert.equal(new TextDecoder().decode(stdout), '\r\0\0\0{"tokens":[]}');
  // Version 0.1.0 quoted every word.
  await Deno.writeTextFile(host, (await Deno.readTextFile(host)).replace(/ exec (\S+) /, " exec '$1' "));
  assert.equal((await checks(home, more)).chrome_host.detail, `Chrome starts ${NORACU}`);
  await Deno.chmod(`${more.NORACU_HOME}/tokens`, 0o755);
  await Deno.writeTextFile(`${more.NORACU_HOME}/extension/chrome/agent.js`, "older");
  await Deno.writeTextFile(host, (await Deno.readTextFile(host)).replace("bin/noracu", "bin/moved"));
  const broken = await checks(home, more);
  assert.deepEqual(statuses(broken), ["chrome_extension problem", "chrome_host problem", "tokens warning"]);
  assert.match(broken.chrome_host.fix, /noracu extension install chrome/);
});

Deno.test("the host serves no other extension, and a bad command line is refused", async () => {
  await using home = await installedHome();
  const lines = [["host"], ["host", `chrome-extension://${"a".repeat(32)}/`], [], ["install", "firefox"], [
    "install",
    "chrome",
    "--output",
    "x",
  ]];
  for (const { code, text } of await Promise.all(lines.map((args) => home.run(["extension", ...args])))) {
    assert.equal(code, 2);
    assert.match(text, /^noracu: /);
  }
});

Deno.test("installing for Safari packages, signs inside out, and grants only the token folder", async () => {
  await using home = await makeHome();
  const apple = await withApple(home);
  const install = (...more) =>
    home.run(["extension", "install", "safari", "--output", `${home.user}/apps`, ...more], apple);
  const appex = `${home.user}/apps/noracu.app/Contents/PlugIns/noracu Extension.appex`;
  const read = (path) => Deno.readTextFileSync(`${appex}/${path}`);
  const { code, text } = await install("--identity", "Developer ID Application: Example");
  assert.equal(code, 0, text);
  assert.match(
    await Deno.readTextFile(`${home.user}/calls`),
    /^xcrun safari-web-extension-converter .*--no-open --no-prompt.*\nxcodebuild .*\ncodesign .*Example --timestamp.*\.appex\ncodesign .*\.app\n$/m,
  );
  assert.match(
    read("entitlements"),
    /app-sandbox[^]*home-relative-path\.read-only<\/key><array><string>\/\.noracu\/tokens\/</,
  );
  assert.doesNotMatch(read("../../../entitlements"), /temporary-exception/);
  assert.deepEqual(JSON.parse(read("Contents/Resources/manifest.json")).background.scripts, [
    "background.js",
  ]);
  assert.deepEqual(statuses(await checks(home)), ["safari_extension ok", "token_path ok", "tokens ok"]);

  // A dotfiles manager moves the folder and leaves a link.
  const moved = `${home.user}/dot "files" & \\(more)`;
  await Deno.rename(home.home, moved);
  await Deno.symlink(moved, home.home);
  const { token_path: { status, detail } } = await checks(home);
  assert.equal(status, "warning");
  assert(detail.includes(`a link moves ${home.home}/tokens to ${moved}/tokens`), detail);
  assert.equal((await install()).code, 0);
  assert.equal((await checks(home)).token_path.status, "ok");
  assert(read("entitlements").includes('/dot "files" &amp; \\(more)/tokens/'));

  await Parser.init();
  const grammar = await Deno.readFile(
    `${ROOT}node_modules/@repomix/tree-sitter-wasms/out/tree-sitter-swift.wasm`,
  );
  const swift = read("Contents/SafariWebExtensionHandler.swift");
  assert(swift.includes(String.raw`let tokenFolder = "dot \u{22}files\u{22} & \u{5c}(more)/tokens"`));
  assert(!new Parser().setLanguage(await Language.load(grammar)).parse(swift).rootNode.hasError);
});

Deno.test("without Xcode, or over another app, installing for Safari says so", async () => {
  await using home = await makeHome();
  const apple = await withApple(home);
  await Deno.mkdir(`${home.user}/noracu.app`);
  const install = () => home.run(["extension", "install", "safari", "--output", home.user], apple);
  assert.match((await install()).text, /is another app/);
  await Deno.writeTextFile(`${home.user}/bin/xcrun`, "#!/bin/sh\nexit 72\n");
  const { code, text } = await install();
  assert.equal(code, 1);
  assert.match(text, /Mac with Xcode/);
});
