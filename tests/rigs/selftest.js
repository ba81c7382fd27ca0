// `noracu selftest` on the simulated Mac. An argument names a permission to withhold.
import { selftest } from "../../lib/cli/selftest.ts";
import { standardScene } from "./apps.js";
import { sceneLaunchers } from "./launchers.js";

const scene = standardScene();
for (const permission of Deno.args) scene.granted[permission] = false;
const code = await selftest([], sceneLaunchers(scene));
const documents = scene.app("TextEdit").windows.map((window) => window.body.text);
console.log(JSON.stringify({ documents, clipboard: scene.clipboardText, violations: scene.violations }));
Deno.exit(code);
