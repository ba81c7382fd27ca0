// `readFile` and `print` are globals of the jsc shell.
import { NAMES, runCase } from "./cases.js";

for (const name of NAMES) {
  runCase(name, globalThis.readFile("build/app/assets/noracu-engine.js"));
  globalThis.print(name);
}
