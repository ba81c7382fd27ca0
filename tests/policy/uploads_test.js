import assert from "node:assert/strict";
import { dirname } from "node:path";
import { readSettings } from "../../lib/policy/settings.ts";
import { approveUploads } from "../../lib/policy/uploads.ts";

Deno.test("no approval sends a browser's data, noracu's own files, or a file swapped meanwhile", async () => {
  const folder = await Deno.realPath(await Deno.makeTempDir());
  const settings = readSettings({ NORACU_HOME: `${folder}/home`, NORACU_UPLOAD_DIRS: `${folder}/open` });
  const send = (name, whileAsking = () => {}) => {
    const path = `${folder}/${name}`;
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(path, "");
    const approver = { ask: () => (whileAsking(path), Promise.resolve(true)) };
    return approveUploads([path], "a.example", { settings, approver }, new AbortController().signal);
  };

  assert.deepEqual(await send("home/downloads/a.txt"), [`${folder}/home/downloads/a.txt`]);
  const neverSent = [
    "home/trace.jsonl",
    "open/Library/Application Support/Google/Chrome Beta/Default/Cookies",
    ".config/chromium/Default/Cookies",
  ];
  for (const name of neverSent) await assert.rejects(send(name), /never uploaded/);
  const swap = (path) => {
    Deno.removeSync(path);
    Deno.symlinkSync(`${folder}/home/trace.jsonl`, path);
  };
  await assert.rejects(send("b.txt", swap), /replaced/);
  await Deno.remove(folder, { recursive: true });
});
