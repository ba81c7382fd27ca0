// `noracu doctor --json` on the simulated Mac, with no browser installed. The argument lists what is wrong with it.
import { doctor } from "../../lib/cli/doctor.ts";
import { standardScene } from "../rigs/apps.js";
import { sceneLaunchers } from "../rigs/launchers.js";

const { withheld = [], broken } = JSON.parse(Deno.args[0]);
Deno.env.delete("__CFBundleIdentifier");
const scene = standardScene();
for (const permission of withheld) scene.granted[permission] = false;
const launchers = sceneLaunchers(scene);
if (broken) launchers[broken] = () => Promise.reject(new Error("bad CPU type"));
Deno.exit(await doctor(["--json"], { launchers, installedBrowsers: [] }));
