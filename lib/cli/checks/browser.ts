import { findBrowser } from "../../browser/chromium/locate.ts";
import { within } from "../../core/deadline.ts";
import { messageOf, ToolError } from "../../core/errors.ts";
import { hasDisplay, type Settings } from "../../policy/settings.ts";
import { type Check, ok, problem, warning } from "../../core/checks.ts";

const INSTALL = "Install Chrome, Chromium, Edge or Brave, or set NORACU_CHROMIUM to one.";
const VERSION_TIMEOUT_MS = 15_000;

export async function checkBrowser(settings: Settings, installed?: string[]): Promise<Check[]> {
  return [await checkProgram(settings, installed), checkWindow(settings)];
}

async function checkProgram(settings: Settings, installed?: string[]): Promise<Check> {
  let program;
  try {
    program = findBrowser(settings, installed);
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    const detail = `NORACU_CHROMIUM names ${settings.chromium}, which is not a program`;
    return problem("browser", detail, "Correct NORACU_CHROMIUM, or unset it.");
  }
  if (!program) {
    return settings.autoInstall
      ? warning("browser", "none is installed, so the first browser tool will download Chromium", INSTALL)
      : problem("browser", "none is installed, and NORACU_DISABLE_AUTO_INSTALL forbids a download", INSTALL);
  }
  try {
    return ok("browser", `${await versionOf(program)} at ${program}`);
  } catch (error) {
    return problem("browser", `${program} does not run: ${messageOf(error)}`, INSTALL);
  }
}

/** Opens no window and no profile, yet shows a missing library or a build for another processor. */
async function versionOf(program: string): Promise<string> {
  const child = new Deno.Command(program, {
    args: ["--version"],
    stdin: "null",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const { success, code, stdout, stderr } = await within(child.output(), VERSION_TIMEOUT_MS, () => {
    child.kill("SIGKILL");
    throw new Error("it did not answer --version");
  });
  const lastLine = new TextDecoder().decode(success ? stdout : stderr).trim().split("\n").at(-1)!.slice(
    0,
    200,
  );
  if (!success) throw new Error(lastLine || `it exited with ${code}`);
  return lastLine || "an unknown version";
}

function checkWindow({ headless }: Settings): Check {
  if (headless) return ok("browser window", "none (headless)");
  if (hasDisplay()) return ok("browser window", "shown");
  return problem("browser window", "one is asked for, but there is no display", "Unset NORACU_HEADLESS.");
}
