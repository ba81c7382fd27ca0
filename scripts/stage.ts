// Builds build/app, the one app that `make binary` compiles and `make package` ships, and a launcher for it.
import { mkdir, rm, symlink, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import config from "../deno.json" with { type: "json" };
import { ASSETS } from "./assets.ts";
import { RUN_FLAGS } from "./layout.ts";
import { deno } from "./shell.ts";
import { fill } from "./template.ts";

await rm("build", { recursive: true, force: true });
// One at a time: on a cold cache each `deno bundle` fetches esbuild, and they would write the same file.
for (const [name, produce] of Object.entries(ASSETS)) {
  const destination = `build/app/assets/${name}`;
  await mkdir(dirname(destination), { recursive: true });
  await produce(destination);
}
await writeFile(
  "build/app/deno.json",
  JSON.stringify({ imports: { "#assets/": "./assets/" }, permissions: config.permissions }),
);
// With this file Deno takes assets/node_modules for npm packages, in a compiled binary too, and so loads
// Playwright as CommonJS. It also keeps a package.json above the installed app from having a say.
await writeFile("build/app/package.json", JSON.stringify({ type: "module" }));
await mkdir("build/bin");
const launcher = fill("packaging/launcher.sh.in", new Map([["run flags", RUN_FLAGS.join(" ")]]));
await writeFile("build/bin/noracu", launcher, { mode: 0o755 });
await symlink(Deno.execPath(), "build/deno");
// Last, because make takes main.js as the sign of a finished build. Splitting keeps lazy imports lazy.
await deno(["bundle", "--quiet", "--minify", "--code-splitting", "--outdir", "build/app", "main.ts"]);
