import assert from "node:assert/strict";
import config from "../../deno.json" with { type: "json" };
import { NORACU, ROOT } from "../support/client.js";
import { noracu, settingNames } from "./command.js";

Deno.test("--help names every command and setting, also after a command", async () => {
  const { code, stdout } = await noracu(["--help"]);
  assert.equal(code, 0);
  const commands = [...Deno.readTextFileSync(`${ROOT}main.ts`).matchAll(/case "([a-z][a-z-]*)":\n +return/g)];
  const usages = [...stdout.split("Example:")[0].matchAll(/^ {2}noracu ([a-z][a-z-]*)/gm)];
  const names = (matches) => [...new Set(matches.map(([, name]) => name))].sort();
  assert(names(commands).includes("doctor"));
  assert.deepEqual(names(usages), names(commands));
  assert.deepEqual(names([...stdout.matchAll(/^ {2}(NORACU_\w+)/gm)]), settingNames());
  assert.equal((await noracu(["call", "--help"])).stdout, stdout);
});

Deno.test("--version needs no valid settings, and a bad command line is exit code 2", async () => {
  assert.equal(
    (await noracu(["--version"], { env: { NORACU_TYPO: "1" } })).stdout,
    `noracu ${config.version}\n`,
  );
  for (const words of [["docter"], ["doctor", "--jsn"]]) {
    const { code, stdout, stderr } = await noracu(words);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, /^noracu: [^\n]+\n$/);
  }
});

Deno.test("a bare noracu says on stderr that it is waiting, but only to a terminal", async () => {
  assert.deepEqual(await noracu([]), { code: 0, stdout: "", stderr: "" });
  // script(1) gives it a terminal, and passes on the end of its own input.
  const line = '"$COMMAND" >/dev/null';
  const args = Deno.build.os === "darwin"
    ? ["-q", "/dev/null", "sh", "-c", line]
    : ["-qec", line, "/dev/null"];
  const { stdout } = await noracu(args, { command: "script", env: { COMMAND: NORACU, SHELL: "/bin/sh" } });
  assert.match(stdout, /waiting for an MCP client/);
});
