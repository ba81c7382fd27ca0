import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import config from "../../deno.json" with { type: "json" };
import { fetchedBuild } from "../../lib/browser/chromium/fetched-build.ts";
import { capture, scratchFolder } from "../cli/command.js";
import { NORACU, ROOT } from "../support/client.js";

const { net, sys } = config.permissions.default;

/** What the real launcher and configuration grant to a main.js that only asks. Asking connects to nothing. */
async function granted(descriptors) {
  using root = scratchFolder();
  for (const folder of ["bin", "app"]) mkdirSync(join(root.path, folder));
  copyFileSync(NORACU, join(root.path, "bin/noracu"));
  copyFileSync(`${ROOT}build/app/deno.json`, join(root.path, "app/deno.json"));
  symlinkSync(Deno.execPath(), join(root.path, "deno"));
  writeFileSync(
    join(root.path, "app/main.js"),
    `console.log(JSON.stringify(JSON.parse(Deno.args[0]).filter((one) => Deno.permissions.querySync(one).state === "granted")))`,
  );
  return JSON.parse((await capture(join(root.path, "bin/noracu"), [JSON.stringify(descriptors)])).stdout);
}

Deno.test("the browser is fetched from where Playwright would fetch it, and kept where it would keep it", async () => {
  const cli = new URL("../../node_modules/playwright-core/cli.js", import.meta.url).pathname;
  const { stdout } = await capture(Deno.execPath(), ["run", "-A", cli, "install", "--dry-run", "chromium"]);
  const { folder, url } = fetchedBuild();
  for (const told of [folder, url]) assert(stdout.includes(` ${told}\n`), `no ${told} in:\n${stdout}`);
});

Deno.test("the launcher grants loopback and the browser's download, and no FFI, import or other host", async () => {
  const download = new URL(fetchedBuild().url);
  const wanted = [{ name: "net", host: "127.0.0.1:9222" }, { name: "net", host: `${download.host}:443` }];
  const unwanted = [
    ...["example.com:443", `${download.host}:80`, "0.0.0.0:9222"].map((host) => ({ name: "net", host })),
    { name: "import", host: "jsr.io:443" },
    { name: "ffi" },
    { name: "sys", kind: "networkInterfaces" },
  ];
  assert.deepEqual(await granted([...wanted, ...unwanted]), wanted);
});

Deno.test("docs/install.md gives the reason for every grant", () => {
  const page = Deno.readTextFileSync(`${ROOT}docs/install.md`);
  const grants = [...Object.keys(config.permissions.default), ...net, ...sys];
  assert.deepEqual(grants.filter((grant) => !page.includes(`\`${grant}\``)), []);
});
