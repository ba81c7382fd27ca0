import { textLines } from "../../core/content.ts";
import { messageOf, ToolError } from "../../core/errors.ts";
import type { Call } from "../../core/tool.ts";
import type { Reach } from "../../policy/reach.ts";
import type { Driver } from "../driver.ts";
import type { LaunchOptions } from "../session.ts";
import { browserNotFound, downloadBrowser } from "./download.ts";
import { ChromiumDriver } from "./driver.ts";
import { findBrowser } from "./locate.ts";
import { loadPlaywright } from "./playwright.ts";
import { claimProfile } from "./profile.ts";
import { switchesFor } from "./switches.ts";

const HEADLESS_VIEWPORT = { width: 1280, height: 720 };

export async function launch(
  options: LaunchOptions,
  { reach, call, installedBrowsers }: { reach: Reach; call: Call; installedBrowsers?: string[] },
): Promise<Driver> {
  const { settings } = reach;
  const found = findBrowser(settings, installedBrowsers);
  if (!found && !settings.autoInstall) throw browserNotFound();
  const executablePath = found ?? await downloadBrowser(call);
  const headless = options.headless ?? settings.headless;
  const profile = await claimProfile(settings, options.profile === "temporary");
  try {
    // The browser is driven through a pipe and ends when that closes, so it cannot outlive even a killed server.
    const context = await loadPlaywright().chromium.launchPersistentContext(profile.folder, {
      executablePath,
      headless,
      args: switchesFor(settings),
      // Chromium refuses to start its sandbox as root on Linux.
      chromiumSandbox: !(Deno.build.os === "linux" && Deno.uid() === 0),
      viewport: null,
      artifactsDir: profile.scratch,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      timeout: 30_000,
    });
    return await ChromiumDriver.on(context, {
      reach,
      notes: profile.isStandIn
        ? ["another noracu holds the profile, so this browser has a temporary one and is signed in nowhere"]
        : [],
      viewport: headless ? HEADLESS_VIEWPORT : undefined,
      // Without a window, Chromium keeps a clipboard of its own.
      sharesClipboard: !headless,
      isOwn: true,
      close: () => context.close().finally(profile.release),
    });
  } catch (cause) {
    await profile.release();
    const said = messageOf(cause).split("\n").filter((line, position) =>
      !position || /\[err\]|sandbox|XServer/.test(line) && line.length < 400
    );
    throw new ToolError(
      "launch_failed",
      `${executablePath} did not start. NORACU_CHROMIUM can name another browser.`,
      {
        details: textLines(said.slice(0, 6).join("\n")),
        cause,
      },
    );
  }
}
