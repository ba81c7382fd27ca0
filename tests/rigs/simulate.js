// `make simulate`: the real server, on the simulated Mac.
import { serve } from "../../lib/cli/serve.ts";
import { macLayer } from "../../lib/mac/layer.ts";
import { standardScene } from "./apps.js";
import { sceneLaunchers } from "./launchers.js";

if (!Deno.env.get("NORACU_LAYERS")) Deno.env.set("NORACU_LAYERS", "mac,browser");
// It names the real app that started this process, which is no part of the scene.
Deno.env.delete("__CFBundleIdentifier");

const launchers = sceneLaunchers(standardScene());
Deno.exit(await serve({ mac: (services) => macLayer(services, launchers) }));
