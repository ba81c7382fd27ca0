import { readSettings } from "../../lib/policy/settings.ts";
import { NORACU, serverEnv } from "../support/client.js";

/** A temporary folder. Use it with `using`. */
export function scratchFolder() {
  const path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "noracu-test-" }));
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

/** Runs a program to its end. */
export async function capture(program, args, options) {
  const { code, stdout, stderr } = await new Deno.Command(program, { args, ...options }).output();
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

/** Runs a noracu command that shares nothing with the person's own noracu. */
export async function noracu(args, { env, home, command = NORACU, cwd } = {}) {
  using scratch = scratchFolder();
  return await capture(command, args, { cwd, clearEnv: true, env: serverEnv(home ?? scratch.path, env) });
}

/** Every variable that `readSettings` looks at. */
export function settingNames() {
  const names = [];
  readSettings(new Proxy({}, { get: (_, name) => void names.push(name) }));
  return names.filter((name) => name.startsWith("NORACU_")).sort();
}
