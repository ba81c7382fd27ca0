import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { ToolError } from "../../core/errors.ts";
import type { Settings } from "../../policy/settings.ts";
import { loadInstaller } from "./playwright.ts";

const MAC_APPS = ["Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"];
const LINUX_COMMANDS =
  "google-chrome-stable google-chrome chromium chromium-browser microsoft-edge brave-browser".split(" ");

/** The browser to drive: the configured one, an installed one, or one in Playwright's cache. */
export function findBrowser(
  { chromium }: Pick<Settings, "chromium">,
  installed = usualPlaces(),
): string | undefined {
  if (chromium === undefined) return installed.find(isProgram) ?? inPlaywrightCache();
  const program = chromium.endsWith(".app") ? programOf(chromium) : chromium;
  if (isProgram(program)) return program;
  throw new ToolError(
    "browser_not_found",
    `NORACU_CHROMIUM names ${chromium}, which is not a program. Correct it or unset it.`,
  );
}

function usualPlaces(): string[] {
  if (Deno.build.os === "darwin") {
    const folders = ["/Applications", join(homedir(), "Applications")];
    return MAC_APPS.flatMap((app) => folders.map((folder) => programOf(join(folder, `${app}.app`))));
  }
  // Clients often start servers with a bare PATH.
  const folders = [
    ...Deno.env.get("PATH")?.split(delimiter).filter((folder) => folder.startsWith("/")) ?? [],
    "/usr/bin",
  ];
  return LINUX_COMMANDS.flatMap((command) => folders.map((folder) => join(folder, command)));
}

function programOf(app: string): string {
  return join(app, "Contents/MacOS", app.split("/").at(-1)!.replace(/\.app$/, ""));
}

/** The build that this Playwright would fetch, else the newest that another version of it has left. */
function inPlaywrightCache(): string | undefined {
  const build = loadInstaller().registry.registry.findExecutable("chromium");
  const cache = join(build.directory, "..");
  const others = existsSync(cache)
    ? [...Deno.readDirSync(cache)].map(({ name }) => name).filter((name) => /^chromium-\d+$/.test(name))
    : [];
  const inside = build.executablePath().slice(build.directory.length);
  const newestFirst = others.sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
  return [build.executablePath(), ...newestFirst.map((name) => join(cache, name, inside))].find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && ((mode ?? 0) & 0o111) !== 0;
  } catch {
    return false;
  }
}
