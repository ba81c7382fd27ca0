// `noracu doctor --json` or `selftest` on the simulated Mac, with no browser installed. The argument lists its faults.
import { doctor } from "../../lib/cli/doctor.ts";
import { selftest } from "../../lib/cli/selftest.ts";
import { spawnWorker } from "../../lib/desktop/native/processes.ts";
import { standardScene } from "../rigs/apps.js";
import { sceneLaunchers } from "../rigs/launchers.js";

const { withheld = [], broken, command = "doctor" } = JSON.parse(Deno.args[0]);
Deno.env.delete("__CFBundleIdentifier");
const scene = standardScene();
for (const permission of withheld) scene.granted[permission] = false;
const launchers = sceneLaunchers(scene);
if (broken) {
  launchers[broken] = () =>
    Promise.resolve(spawnWorker("/bin/sh", ["-c", "echo dyld: Symbol not found >&2; exit 134"]));
}
Deno.exit(
  await (command === "selftest"
    ? selftest([], launchers)
    : doctor(["--json"], { launchers, installedBrowsers: [] })),
);
