import { textLines } from "../../core/content.ts";
import { messageOf, ToolError } from "../../core/errors.ts";
import type { Call } from "../../core/tool.ts";
import type { Reach } from "../../policy/reach.ts";
import type { Driver } from "../driver.ts";
import type { LaunchOptions } from "../session.ts";
import { Connection } from "./connection.ts";
import { browserNotFound, downloadBrowser } from "./download.ts";
import { ChromiumDriver } from "./driver.ts";
import { findBrowser } from "./locate.ts";
import { loadPlaywright } from "./playwright.ts";
import { ChromiumProcess } from "./process.ts";
import { claimProfile } from "./profile.ts";
import { switchesFor } from "./switches.ts";

const HEADLESS_VIEWPORT = { width: 1280, height: 720 };
const START_MS = 30_000;

interface LaunchContext {
  reach: Reach;
  call: Call;
  installedBrowsers?: string[];
  /** Added to the browser's environment. */
  env?: Record<string, string>;
}

export async function launch(
  options: LaunchOptions,
  { reach, call, installedBrowsers, env }: LaunchContext,
): Promise<Driver> {
  const { settings } = reach;
  const found = findBrowser(settings, installedBrowsers);
  if (!found && !settings.autoInstall) throw browserNotFound();
  const executablePath = found ?? await downloadBrowser(call);
  const headless = options.headless ?? settings.headless;
  const profile = await claimProfile(settings, options.profile === "temporary");
  const chromium = new ChromiumProcess(executablePath, [
    ...switchesFor(settings, headless),
    `--user-data-dir=${profile.folder}`,
    "about:blank",
  ], env);
  let closing: Promise<void> | undefined;
  const close = () => closing ??= chromium.close().finally(profile.release);
  try {
    const connection = new Connection(chromium);
    const browser = await loadPlaywright().chromium.connectOverCDP(connection, {
      artifactsDir: profile.scratch,
      timeout: START_MS,
    });
    const context = browser.contexts()[0]!;
    if (!context.pages().length) await context.waitForEvent("page", { timeout: START_MS });
    return await ChromiumDriver.on(context, connection, {
      reach,
      notes: profile.isStandIn
        ? ["another noracu holds the profile, so this browser has a temporary one and is signed in nowhere"]
        : [],
      viewport: headless ? HEADLESS_VIEWPORT : undefined,
      // Without a window, Chromium keeps a clipboard of its own.
      sharesClipboard: !headless,
      isOwn: true,
      exit: () => chromium.exit(),
      scratch: profile.scratch,
      close,
    });
  } catch (cause) {
    const { hasEnded } = chromium;
    await close();
    const { status, lastWords } = await chromium.exit();
    const isSilent = cause instanceof Error && cause.name === "TimeoutError";
    if (!hasEnded && !isSilent) {
      throw new ToolError(
        "launch_failed",
        "the browser started, but noracu could not take control of it. Run noracu doctor, and report this.",
        { details: textLines(messageOf(cause)).slice(0, 3), cause },
      );
    }
    const what = hasEnded ? `${status} as it started` : `did not answer in ${START_MS / 1000} s`;
    throw new ToolError(
      "launch_failed",
      `${executablePath} ${what}. NORACU_CHROMIUM can name another browser.`,
      {
        details: lastWords.flatMap(textLines),
        cause,
      },
    );
  }
}
