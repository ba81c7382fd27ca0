// `noracu selftest` on the simulated Mac. An argument names a permission to withhold, or is "phone" to add one.
import { selftest } from "../../lib/cli/selftest.ts";
import { standardScene } from "./apps.js";
import { sceneLaunchers } from "./launchers.js";
import { Element } from "./element.js";
import { menuBarItem, menuItem, standardMenus } from "./menus.js";
import { addSettings, SETTINGS } from "./system-apps.js";
import * as ui from "./widgets.js";
import { launchChromium } from "./phone/chromium.js";
import { SimulatedPhone } from "./phone/mirroring.js";

const scene = Object.assign(standardScene(), { skipsGestures: true });
scene.app("Chat").basicTreeMs = 0;
scene.installed.push({ ...SETTINGS, start: (app) => addSettings(scene, app) }, {
  name: "Safari",
  bundleId: "com.apple.Safari",
  path: "/Applications/Safari.app",
  start(app) {
    const field = ui.echoingField("Scratch field");
    const page = new Element("AXWebArea", {}, [field, ui.text(() => `The page got ${field.text}`)]);
    app.openWindow("Scratch page", [200, 100, 500, 300], [page]);
    standardMenus(app, menuBarItem("File", [menuItem("Close Tab", "⌘W", () => page.remove())]));
  },
});
const browser = Deno.args.includes("phone") && await launchChromium();
const phone = browser && new SimulatedPhone(scene, () => browser);
for (const permission of Deno.args.filter((word) => word in scene.granted)) scene.granted[permission] = false;
const code = await selftest([], sceneLaunchers(scene));
if (phone?.app?.received.length) scene.violations.push("input reached iPhone Mirroring");
if (scene.app("Safari") || scene.app(SETTINGS.name)) scene.violations.push("an app was left running");
if (browser) await browser.close();
const documents = scene.app("TextEdit").windows.map((window) => window.body.text);
console.log(JSON.stringify({ documents, clipboard: scene.clipboardText, violations: scene.violations }));
Deno.exit(code);
