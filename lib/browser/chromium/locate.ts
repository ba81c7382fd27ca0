import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { attempt } from "../../core/attempt.ts";
import { ToolError } from "../../core/errors.ts";
import type { Settings } from "../../policy/settings.ts";
import { FETCHED_VERSION, fetchedBuild } from "./fetched-build.ts";

const MAC_APPS = ["Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"];
/** Builds that are seldom a person's own browser. */
const SEPARATE_MAC_APPS = ["Google Chrome for Testing", "Chromium"];
const LINUX_COMMANDS =
  "google-chrome-stable google-chrome chromium chromium-browser microsoft-edge brave-browser".split(" ");

/** The browser to drive: the configured one, an installed one, or one in Playwright's cache. */
export function findBrowser(
  { chromium, home }: Pick<Settings, "chromium"> & Partial<Pick<Settings, "home">>,
  installed = usualPlaces(),
): string | undefined {
  if (chromium === undefined) {
    const separate = Deno.build.os === "darwin" ? separateMacBuild(home) : undefined;
    return separate ?? installed.find(isProgram) ?? inPlaywrightCache().find(isProgram);
  }
  const program = chromium.endsWith(".app") ? programOf(chromium) : chromium;
  if (isProgram(program)) return program;
  throw new ToolError(
    "browser_not_found",
    `NORACU_CHROMIUM names ${chromium}, which is not a program. Correct it or unset it.`,
  );
}

/** Whether macOS may take a copy of this program for the browser that the person uses. */
export function isEverydayBrowser(program: string): boolean {
  return program.includes(".app/Contents/MacOS/") && !SEPARATE_MAC_APPS.includes(basename(program));
}

/**
 * macOS hands the person's links and Apple events to any running copy of their browser, so a build with another
 * bundle id comes first. Such builds do not update themselves: one is passed over if it is older than the build
 * that noracu would fetch, or than the one that wrote the profile, which it could not read whole.
 */
function separateMacBuild(home?: string): string | undefined {
  const read = (...path: string[]) => attempt(() => Deno.readTextFileSync(join(...path))) ?? "";
  const oldest = Math.max(
    parseInt(FETCHED_VERSION),
    home && parseInt(read(home, "browser-profile", "Last Version")) || 0,
  );
  return [...macPrograms(SEPARATE_MAC_APPS), ...inPlaywrightCache()].find((program) => {
    const version = /<key>CFBundleShortVersionString<\/key>\s*<string>(\d+)/.exec(
      read(program, "../../Info.plist"),
    );
    return isProgram(program) && Number(version?.[1]) >= oldest;
  });
}

function macPrograms(apps: string[]): string[] {
  const folders = ["/Applications", join(homedir(), "Applications")];
  return apps.flatMap((app) => folders.map((folder) => programOf(join(folder, `${app}.app`))));
}

function usualPlaces(): string[] {
  if (Deno.build.os === "darwin") return macPrograms([...MAC_APPS, ...SEPARATE_MAC_APPS]);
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

/** The build that this Playwright would fetch, then those that other versions of it have left. */
function inPlaywrightCache(): string[] {
  const { folder, inside } = fetchedBuild();
  const cache = join(folder, "..");
  const others = existsSync(cache)
    ? [...Deno.readDirSync(cache)].map(({ name }) => name).filter((name) => /^chromium-\d+$/.test(name))
    : [];
  const newestFirst = others.sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
  return [join(folder, inside), ...newestFirst.map((name) => join(cache, name, inside))];
}

function isProgram(path: string): boolean {
  try {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && ((mode ?? 0) & 0o111) !== 0;
  } catch {
    return false;
  }
}
