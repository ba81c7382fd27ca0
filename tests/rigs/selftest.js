// `noracu selftest` on the simulated Mac. An argument names a permission to withhold, or is "phone" to add one.
import { selftest } from "../../lib/cli/selftest.ts";
import { standardScene } from "./apps.js";
import { sceneLaunchers } from "./launchers.js";
import { launchChromium } from "./phone/chromium.js";
import { SimulatedPhone } from "./phone/mirroring.js";

const scene = standardScene();
const browser = Deno.args.includes("phone") && await launchChromium();
const phone = browser && new SimulatedPhone(scene, () => browser);
for (const permission of Deno.args.filter((word) => word in scene.granted)) scene.granted[permission] = false;
const code = await selftest([], sceneLaunchers(scene));
if (phone?.app?.received.length) scene.violations.push("input reached iPhone Mirroring");
if (browser) await browser.close();
const documents = scene.app("TextEdit").windows.map((window) => window.body.text);
console.log(JSON.stringify({ documents, clipboard: scene.clipboardText, violations: scene.violations }));
Deno.exit(code);
