import { rm } from "node:fs/promises";
import { launch } from "../../browser/chromium/launch.ts";
import { findBrowser, isEverydayBrowser } from "../../browser/chromium/locate.ts";
import { type Check, ok, problem, warning } from "../../core/checks.ts";
import { CALL_DEADLINE_MS, within } from "../../core/deadline.ts";
import { Delivery } from "../../core/delivery.ts";
import { messageOf, ToolError } from "../../core/errors.ts";
import { log } from "../../core/log.ts";
import type { Call } from "../../core/tool.ts";
import { Reach } from "../../policy/reach.ts";
import { hasDisplay, type Settings } from "../../policy/settings.ts";

const INSTALL = "Install Chrome, Chromium, Edge or Brave, or set NORACU_CHROMIUM to one.";

export async function checkBrowser(settings: Settings, installed?: string[]): Promise<Check[]> {
  return [...await checkProgram(settings, installed), checkWindow(settings)];
}

async function checkProgram(settings: Settings, installed?: string[]): Promise<Check[]> {
  let program;
  try {
    program = findBrowser(settings, installed);
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    const detail = `NORACU_CHROMIUM names ${settings.chromium}, which is not a program`;
    return [problem("browser", detail, "Correct NORACU_CHROMIUM, or unset it.")];
  }
  if (program) return [await checkStart(program, settings), ...checkLinks(program)];
  return [
    settings.autoInstall
      ? warning("browser", "none is installed, so the first browser tool will download Chromium", INSTALL)
      : problem("browser", "none is installed, and NORACU_DISABLE_AUTO_INSTALL forbids a download", INSTALL),
  ];
}

/** Starts it as a tool would, but with no window, and with its files in a temporary folder. */
async function checkStart(program: string, settings: Settings): Promise<Check> {
  const home = await Deno.makeTempDir({ prefix: "noracu-doctor-" });
  const call: Call = {
    signal: new AbortController().signal,
    maxChars: 0,
    progress() {},
    delivery: new Delivery(),
  };
  let driver;
  try {
    driver = await launch({ headless: true, profile: "temporary" }, {
      reach: new Reach({ ...settings, home, chromium: program }),
      call,
      env: { XDG_CONFIG_HOME: home, XDG_CACHE_HOME: home },
    });
    const [tab] = await driver.tabs();
    const answer = tab &&
      await within(tab.evaluate("navigator.userAgent"), CALL_DEADLINE_MS, () => undefined);
    if (!answer || "thrown" in answer) throw new Error(`its page does not answer. ${answer?.thrown ?? ""}`);
    return ok("browser", `${await versionOf(program)} at ${program} starts and runs a page`);
  } catch (error) {
    log("doctor", error);
    const words = error instanceof ToolError ? error.details.flatMap(({ parts }) => parts) : [];
    return problem(
      "browser",
      [messageOf(error), ...words].join("\n"),
      `Put that right. If the browser is at fault: ${INSTALL}`,
    );
  } finally {
    await driver?.close();
    // Chromium's helpers can still be writing for a moment.
    await rm(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** The user agent would give neither the brand nor the whole version. */
async function versionOf(program: string): Promise<string> {
  const command = new Deno.Command(program, { args: ["--version"], signal: AbortSignal.timeout(15_000) });
  const { stdout } = await command.output();
  return new TextDecoder().decode(stdout).trim().split("\n").at(-1)!.slice(0, 200) || "an unknown version";
}

function checkLinks(program: string): Check[] {
  if (!isEverydayBrowser(program)) return [];
  return [warning(
    "browser links",
    "if you use this browser yourself, macOS may hand your links to noracu's copy, which drops them",
    "Put a current Google Chrome for Testing or Chromium into /Applications.",
  )];
}

function checkWindow({ headless }: Settings): Check {
  if (headless) return ok("browser window", "none (headless)");
  if (hasDisplay()) return ok("browser window", "shown");
  return problem("browser window", "one is asked for, but there is no display", "Unset NORACU_HEADLESS.");
}
