import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { CHROMIUM, CLOSED_BROWSER } from "../support/browser.js";
import { rigged } from "../support/client.js";
import { capture, noracu, scratchFolder } from "./command.js";

/** With no browser to start, doctor answers at once. */
const QUICK = { NORACU_LAYERS: "browser", NORACU_CHROMIUM: "/no/browser" };

/** The checks by name. Holds for every report: a fix for each finding, and an exit code that follows the problems. */
function findings({ code, stdout, stderr }) {
  assert.equal(stderr, "");
  const { ok, checks } = JSON.parse(stdout);
  assert.equal(ok, checks.every(({ status }) => status !== "problem"));
  assert.equal(code, ok ? 0 : 1);
  for (const { name, status, fix } of checks) assert(status === "ok" || fix, `${name} has no fix`);
  return Object.fromEntries(checks.map((check) => [check.name, check]));
}

async function examine(env, home) {
  return findings(await noracu(["doctor", "--json"], { env: { ...QUICK, ...env }, home }));
}

async function examineRig(faults, env) {
  using scratch = scratchFolder();
  const { command, args } = rigged("tests/cli/doctor-rig.js", JSON.stringify(faults));
  const bare = { NORACU_CHROMIUM: "", PLAYWRIGHT_BROWSERS_PATH: scratch.path };
  return findings(await noracu(args, { command, env: { ...bare, ...env } }));
}

Deno.test("doctor passes a sound machine, names its browser, and leaves an empty home empty", async () => {
  using home = scratchFolder();
  using cache = scratchFolder();
  const env = { ...CLOSED_BROWSER, HOME: home.path, NORACU_HOME: "", DENO_DIR: cache.path };
  const { code, stdout } = await noracu(["doctor"], { env });
  assert.equal(code, 0, stdout);
  assert(stdout.includes((await capture(CHROMIUM, ["--version"])).stdout.trim()), stdout);
  assert.match(stdout, /^ok +home folder +.*\.noracu will be made on first use$/m);
  assert.match(stdout, /\nReady\./);
  assert.deepEqual(readdirSync(home.path), []);
});

Deno.test("doctor reports a browser that is missing or does not run", async () => {
  using scratch = scratchFolder();
  const broken = `${scratch.path}/chromium`;
  assert.match((await examine({ NORACU_CHROMIUM: broken })).browser.detail, /is not a program/);
  Deno.writeTextFileSync(broken, "#!/bin/sh\necho libnss3.so is missing >&2; exit 127", { mode: 0o755 });
  const { code, stdout } = await noracu(["doctor"], { env: { ...QUICK, NORACU_CHROMIUM: broken } });
  assert.equal(code, 1);
  assert.match(
    stdout,
    /^problem +browser +.* exited with code 127 .*\n +libnss3.so is missing\n +Fix: .*Install Chrome/m,
  );
  assert.match(stdout, /1 problem to fix/);
});

Deno.test("no browser is a problem only when none may be downloaded", async () => {
  assert.equal((await examineRig({}, { NORACU_LAYERS: "browser" })).browser.status, "warning");
  const { browser } = await examineRig({}, { NORACU_LAYERS: "browser", NORACU_DISABLE_AUTO_INSTALL: "1" });
  assert.equal(browser.status, "problem");
});

Deno.test("the fixes for open folders and a stop file work as printed, whatever the path holds", async () => {
  using scratch = scratchFolder();
  const home = `${scratch.path}/it's a $(home)`;
  Deno.mkdirSync(`${home}/downloads`, { recursive: true });
  for (const folder of [home, `${home}/downloads`]) Deno.chmodSync(folder, 0o755);
  Deno.writeTextFileSync(`${home}/stop`, "");

  const before = await examine({}, home);
  assert.equal(Deno.statSync(home).mode & 0o777, 0o755);
  for (const name of ["home folder", "stop file"]) {
    assert.equal(before[name].status, "warning");
    assert.equal((await capture("sh", ["-c", before[name].fix])).code, 0);
  }
  const after = await examine({}, home);
  assert.deepEqual([after["home folder"].status, after["stop file"]], ["ok", undefined]);
});

Deno.test("doctor reports every path that cannot be used", async () => {
  using scratch = scratchFolder();
  const file = `${scratch.path}/file`;
  Deno.writeTextFileSync(file, "");
  const found = await examine(
    { NORACU_TRACE: `${file}/trace`, NORACU_OCR_MODEL: scratch.path },
    `${file}/home`,
  );
  assert.deepEqual(
    ["home folder", "trace", "OCR model"].map((name) => found[name].status),
    Array(3).fill("problem"),
  );
  const sound = await examine({ NORACU_TRACE: file, NORACU_OCR_MODEL: file });
  assert.deepEqual([sound.trace, sound["OCR model"]], [undefined, undefined]);
});

Deno.test("doctor lists the active switches, warns of lifted guards, and reports a typo", async () => {
  const found = await examine({
    NORACU_READ_ONLY: "yes",
    NORACU_ALLOW_EVAL: "1",
    NORACU_ALLOW_FILE_URL: "0",
  });
  assert.match(found.settings.detail, /NORACU_READ_ONLY=yes/);
  assert.deepEqual([found.NORACU_ALLOW_EVAL.status, found.NORACU_ALLOW_FILE_URL], ["warning", undefined]);
  const { settings } = await examine({ NORACU_READONLY: "1" });
  assert.deepEqual([settings.status, settings.detail.split(" ")[0]], ["problem", "NORACU_READONLY"]);
});

Deno.test({ name: "doctor reports what Linux cannot do", ignore: Deno.build.os !== "linux" }, async () => {
  const found = await examine({
    NORACU_LAYERS: "mac,browser",
    NORACU_HEADLESS: "0",
    DISPLAY: "",
    WAYLAND_DISPLAY: "",
  });
  assert.deepEqual([found.macOS.status, found["browser window"].status], ["problem", "problem"]);
});

Deno.test("on a Mac, doctor names the host app and each permission that it lacks", async () => {
  const statuses = (found) =>
    ["engine", "helper", "Accessibility", "Screen Recording"].map((name) => found[name]?.status);
  const mac = { NORACU_LAYERS: "mac" };
  assert.deepEqual(statuses(await examineRig({}, mac)), ["ok", "ok", "ok", "ok"]);

  const found = await examineRig({ withheld: ["accessibility", "screenRecording"] }, mac);
  assert.deepEqual(statuses(found), ["ok", "ok", "problem", "warning"]);
  assert.match(found["host app"].detail, /^Terminal holds/);
  assert.match(found.Accessibility.fix, /Switch on Terminal in .* > Accessibility/);

  const phone = await examineRig({ withheld: ["screenRecording"] }, { NORACU_LAYERS: "phone" });
  assert.deepEqual(statuses(phone), ["ok", "ok", "ok", "problem"]);
});

Deno.test("doctor and selftest print a worker's last words, and log them", async () => {
  using scratch = scratchFolder();
  const env = { NORACU_LAYERS: "mac", NORACU_LOG: `${scratch.path}/log` };
  const { helper } = await examineRig({ broken: "helper" }, env);
  assert.equal(
    helper.detail,
    "it does not run: the worker exited with code 134 during status\ndyld: Symbol not found",
  );
  assert.match(Deno.readTextFileSync(env.NORACU_LOG), /dyld: Symbol not found/);

  const { command, args } = rigged("tests/cli/doctor-rig.js", '{"broken": "helper", "command": "selftest"}');
  const { stdout } = await noracu(args, { command, env });
  assert.match(stdout, /^FAIL .*exited with code 134.*\n +dyld: Symbol not found$/m);
});

Deno.test("doctor follows the extension's chain once it is set up", async () => {
  using user = scratchFolder();
  const [home, env] = [`${user.path}/.noracu`, { HOME: user.path, XDG_CONFIG_HOME: "" }];
  assert.equal((await noracu(["extension", "install", "chrome"], { env, home })).code, 0);
  assert.equal((await examine(env, home)).chrome_extension.status, "ok");
  Deno.removeSync(`${home}/extension/chrome/background.js`);
  assert.equal((await examine(env, home)).chrome_extension.status, "problem");
});

Deno.test("doctor still reports the rest when a check cannot be made", async () => {
  using scratch = scratchFolder();
  // The Mac's checks need a temporary folder.
  const found = await examineRig({}, { NORACU_LAYERS: "mac", TMPDIR: `${scratch.path}/none` });
  assert.match(found.macOS.detail, /^cannot be checked: /);
  assert.equal(found["home folder"].status, "ok");
});
