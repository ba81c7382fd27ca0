import assert from "node:assert/strict";
import { SessionFolder } from "../../lib/cli/session/folder.ts";
import { CLOSED_BROWSER } from "../support/browser.js";
import { NORACU, Reply, rigged, serverEnv } from "../support/client.js";
import { assertEventually, processesWith } from "../support/processes.js";
import { startSite } from "../support/site.js";
import { noracu, scratchFolder } from "./command.js";

/** A shell whose home folder is too deep for a Unix socket's address. Its session is named `work`. */
function shell() {
  const scratch = scratchFolder();
  const home = `${scratch.path}/${"it's a long name ".repeat(8)}folder`;
  const run = (args, { env, cwd } = {}) => noracu(args, { home, cwd, env: { ...CLOSED_BROWSER, ...env } });
  const words = (calls) => calls.map((word) => typeof word === "string" ? word : JSON.stringify(word));
  const spawn = (command, args) =>
    new Deno.Command(command, { args, env: serverEnv(home, CLOSED_BROWSER), clearEnv: true, stdout: "piped" })
      .spawn();
  return {
    home,
    path: scratch.path,
    run,
    spawn,
    call: (calls, options) => run(["call", "--session", "work", ...words(calls)], options),
    start: (calls) => spawn(NORACU, ["call", "--session=work", ...words(calls)]),
    pid: async () => Number(/^work\tpid (\d+)/.exec((await run(["session", "list"])).stdout)?.[1]),
    async [Symbol.asyncDispose]() {
      await run(["session", "stop", "work"]);
      scratch[Symbol.dispose]();
    },
  };
}

const replyOf = ({ stdout, stderr }) => new Reply({ content: [{ type: "text", text: stdout + stderr }] });

Deno.test("a session keeps its browser between commands", async (test) => {
  await using site = startSite();
  await using sh = shell();
  const url = site.remotePage(
    `<button onclick="clicks.push(1); this.after('Saved')">Save</button><input id="file" type="file"><textarea></textarea>`,
  );
  Deno.mkdirSync(`${sh.path}/first`);
  const view = replyOf(await sh.call(["browser_navigate", { url }], { cwd: `${sh.path}/first` }));
  Deno.removeSync(`${sh.path}/first`);
  const save = ["browser_click", { element_index: view.index('button "Save"') }];

  await test.step("indexes hold, pictures become private files, and a failure ends the command", async () => {
    const done = await sh.call([...save, "browser_screenshot", "browser_click", { text: "None" }, ...save]);
    assert.equal(done.code, 1);
    replyOf(done).has("delivered_verified", "element_not_found");
    const picture = Deno.statSync(/^image: (.+)$/m.exec(done.stdout)[1]);
    assert.deepEqual([picture.size > 100, picture.mode & 0o777], [true, 0o600]);
    assert.equal(Deno.statSync(sh.home).mode & 0o777, 0o700);
    assert.deepEqual(await site.run("clicks.splice(0)"), [1]);
  });

  await test.step("a request larger than a pipe arrives whole", async () => {
    const value = "é\u2028漢".repeat(12_000);
    assert.equal((await sh.call(["browser_fill", { selector: "textarea", value }])).code, 0);
    assert(await site.run("document.querySelector('textarea').value") === value);
  });

  await test.step("other settings are refused, and the same ones spelled otherwise are not", async () => {
    for (
      const env of [{ NORACU_READ_ONLY: "1" }, { NORACU_DENY_HOSTS: "a.test" }, { NORACU_UPLOAD_DIRS: "/x" }]
    ) {
      const { code, stdout, stderr } = await sh.call(save, { env });
      assert.deepEqual([code, stdout, stderr.includes(Object.keys(env)[0])], [2, "", true]);
    }
    assert.deepEqual(await site.run("clicks"), []);
    assert.equal((await sh.call(["browser_tabs"], { env: { NORACU_READ_ONLY: "off" } })).code, 0);
  });

  await test.step("paths and the default upload folder are each command's own", async () => {
    const upload = (path, folder) =>
      sh.call(["browser_upload", { selector: "#file", paths: [path] }], { cwd: `${sh.path}/${folder}` });
    for (const folder of ["a", "b"]) {
      Deno.mkdirSync(`${sh.path}/${folder}`);
      Deno.writeTextFileSync(`${sh.path}/${folder}/note.txt`, folder.repeat(folder === "a" ? 1 : 2));
      replyOf(await upload("note.txt", folder)).has(/^delivered/);
      assert.equal(await site.run("file.files[0].size"), folder === "a" ? 1 : 2);
    }
    replyOf(await upload("../a/note.txt", "b")).has(/^policy_denied/);
  });

  const waiting = async () => {
    const command = sh.start([
      "browser_tabs",
      "browser_wait",
      { text: "Go on", timeout_ms: 60_000 },
      ...save,
    ]);
    const output = command.stdout.pipeThrough(new TextDecoderStream()).values();
    await output.next();
    return { command, rest: async () => (await Array.fromAsync(output)).join("") };
  };

  await test.step("a killed command's calls are cancelled", async () => {
    const [killed, kept] = await Promise.all([waiting(), waiting()]);
    killed.command.kill("SIGKILL");
    await Promise.all([killed.command.status, killed.rest()]);
    await site.run("document.body.append('Go on')");
    assert.match(await kept.rest(), /met after[^]*delivered_verified/);
    assert((await kept.command.status).success);
    await sh.call(["browser_press_key", { key: "Shift" }]);
    assert.deepEqual(await site.run("[clicks, document.body.lastChild.remove()][0]"), [1]);
  });

  await test.step("stop ends the server, its browser and a command that waits", async () => {
    const { command, rest } = await waiting();
    assert.equal((await sh.run(["session", "stop", "work"])).code, 0);
    assert.match(await rest(), /^cancelled: /m);
    assert.equal((await command.status).code, 1);
    assert.equal((await sh.run(["session", "list"])).stdout, "");
    await assertEventually(async () => !(await processesWith(sh.home)).length, "the browser's end");
  });
});

Deno.test("commands that race share one server, and a killed one is replaced", async () => {
  await using sh = shell();
  const env = { NORACU_TRACE: `${sh.path}/trace`, NORACU_READ_ONLY: "1" };
  const raced = await Promise.all([1, 2, 3].map(() => sh.call(["browser_close"], { env })));
  assert.deepEqual(raced.map(({ code }) => code), [0, 0, 0]);
  assert.equal(Deno.readTextFileSync(env.NORACU_TRACE).trim().split("\n").length, 3);
  replyOf(await sh.call(["browser_close"])).has("readOnly", "Set only there: NORACU_READ_ONLY=1");

  Deno.kill(await sh.pid(), "SIGKILL");
  const folder = new SessionFolder(sh, "work");
  await assertEventually(() => !folder.isRunning(), "the end of the only server");
  const healed = await sh.call(["browser_close"]);
  assert.deepEqual([healed.code, /starting session work/.test(healed.stderr)], [0, true]);
  assert.deepEqual([...Deno.readDirSync(folder.path)].map(({ name }) => name).sort(), ["inbox", "lock"]);
});

Deno.test("a session ends when it is idle", async () => {
  await using sh = shell();
  const { command, args } = rigged("tests/rigs/idle-session.js", "work", "50");
  assert.equal((await sh.spawn(command, args).output()).code, 0);
  const folder = new SessionFolder(sh, "work");
  assert.deepEqual([folder.info().pid > 0, folder.isRunning()], [true, false]);
});

Deno.test("a session that cannot start says why", async () => {
  await using sh = shell();
  for (
    const words of [["../x", "browser_close"], ["browser_close"], [], [
      "a",
      "--session",
      "b",
      "browser_close",
    ]]
  ) {
    assert.equal((await sh.run(["call", "--session", ...words])).code, 2, words.join(" "));
  }
  const { code, stderr } = await sh.call(["browser_close"], { env: { NORACU_TRACE: sh.path } });
  assert.deepEqual([code, /^noracu: NORACU_TRACE: cannot use/m.test(stderr)], [2, true]);
  Deno.writeTextFileSync(`${sh.path}/file`, "");
  replyOf(await sh.call(["browser_close"], { env: { NORACU_HOME: `${sh.path}/file` } })).has("home_unusable");
});

Deno.test("skill has front matter, the fence, and the tools of the layers that are on", async () => {
  const { code, stdout } = await noracu(["skill"], { env: { NORACU_LAYERS: "browser,phone" } });
  assert.equal(code, 0);
  assert.match(stdout, /^---\nname: noracu\ndescription: [^\n:]{1,1024}\n---\n/);
  replyOf({ stdout, stderr: "" }).has("<untrusted>", "`browser_click {element_index?", "`phone_tap {").lacks(
    "`mac_",
  );
});
