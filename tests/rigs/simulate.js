// `make simulate`: the real server, on the simulated Mac and iPhone.
import { serve } from "../../lib/cli/serve.ts";
import { macLayer } from "../../lib/mac/layer.ts";
import { phoneLayer } from "../../lib/phone/layer.ts";
import { standardScene } from "./apps.js";
import { sceneLaunchers } from "./launchers.js";
import { launchChromium } from "./phone/chromium.js";
import { SimulatedPhone } from "./phone/mirroring.js";

if (!Deno.env.get("NORACU_LAYERS")) Deno.env.set("NORACU_LAYERS", "mac,browser,phone");
// It names the real app that started this process, which is no part of the scene.
Deno.env.delete("__CFBundleIdentifier");

const scene = standardScene();
let browser;
new SimulatedPhone(scene, () => browser ??= launchChromium());
const launchers = sceneLaunchers(scene);
const code = await serve({
  mac: (services) => macLayer(services, launchers),
  phone: (services) => phoneLayer(services, launchers),
});
await browser?.then((running) => running.close(), () => {});
Deno.exit(code);
