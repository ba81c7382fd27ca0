import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import config from "../deno.json" with { type: "json" };
import { output } from "./shell.ts";

interface Package {
  name: string;
  version: string;
  dependencies: string[];
  localPath: string;
}

const PREFACE =
  `noracu ships with the Deno runtime (MIT licence, copyright the Deno authors), and with parts of the
npm packages below. Playwright's own notices travel with its files.`;

/** The licences of the packages that the app's sources name, and of all that those depend on. */
export async function thirdPartyNotices(): Promise<string> {
  const info = await output(Deno.execPath(), ["info", "--json", "main.ts"]);
  const packages: Record<string, Package> = JSON.parse(info).npmPackages;
  const sources = ["scripts/assets.ts", ...filesIn("lib"), ...filesIn("jxa")].map(read).join("\n");
  const isNamed = ({ name, version }: Package) =>
    Object.values(config.imports).includes(`npm:${name}@${version}`) &&
    new RegExp(`["/]${RegExp.escape(name)}["/]`).test(sources);

  const shipped = new Set(Object.values(packages).filter(isNamed));
  for (const { dependencies, localPath } of shipped) {
    // Optional dependencies are native add-ons, which the app does not take.
    const { optionalDependencies = {} } = JSON.parse(read(join(localPath, "package.json")));
    for (const id of dependencies) {
      if (!(packages[id]!.name in optionalDependencies)) shipped.add(packages[id]!);
    }
  }
  const notices = [...shipped].map(({ name, version, localPath }) => {
    const { license = "see its files" } = JSON.parse(read(join(localPath, "package.json")));
    const texts = filesIn(localPath).filter((path) => /\/(licen[cs]e|notice|copying)[^/]*$/i.test(path)).map(
      read,
    );
    return [`=== ${name} ${version} (${license}) ===`, ...new Set(texts)].join("\n\n");
  });
  return [PREFACE, ...notices.sort()].join("\n\n");
}

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name)).sort();
}

function read(path: string): string {
  return readFileSync(path, "utf8").trim();
}
