// Some sites, Google among them, refuse sign-in in a browser that has a debugging pipe, whoever types.
import { spawn } from "node:child_process";
import { browserNotFound } from "../browser/chromium/download.ts";
import { findBrowser } from "../browser/chromium/locate.ts";
import { claimProfile } from "../browser/chromium/profile.ts";
import { switchesFor } from "../browser/chromium/switches.ts";
import { watchChild } from "../core/child.ts";
import { ToolError } from "../core/errors.ts";
import { Reach } from "../policy/reach.ts";
import { hasDisplay, readSettings } from "../policy/settings.ts";
import { UsageError } from "./usage.ts";

/** Opens the persistent profile for the person, and holds its lock until they quit the browser. */
export async function signIn([address, ...others]: string[]): Promise<number> {
  if (others.length || address?.startsWith("-")) throw new UsageError("write noracu sign-in [url]");
  // The host lists bind the agent. A sign-in passes through hosts that it has no need of.
  const settings = { ...readSettings(), allowHosts: undefined, denyHosts: [] };
  const url = address === undefined ? "about:blank" : new Reach(settings).resolve(address).href;
  if (!hasDisplay()) {
    throw new ToolError("launch_failed", "signing in needs a window, and there is no display.");
  }
  const program = findBrowser(settings);
  if (!program) throw browserNotFound();

  const profile = await claimProfile(settings, false);
  try {
    if (profile.isStandIn) {
      throw new ToolError(
        "launch_failed",
        "a running noracu has the profile open. Have it call browser_close, or stop it, and try again.",
      );
    }
    // A passkey or a security key may need to ask the person.
    const switches = switchesFor(settings, false).filter((one) => one !== "--deny-permission-prompts");
    const child = spawn(program, [...switches, `--user-data-dir=${profile.folder}`, url], {
      stdio: ["ignore", "ignore", "pipe"],
      detached: true,
    });
    let isStopped = false;
    // Chromium writes its cookies out after one SIGINT. SIGTERM, or a second signal from the terminal, loses them.
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
      Deno.addSignalListener(signal, () => isStopped = isStopped || child.kill("SIGINT"));
    }
    console.log("Sign in, choosing to stay signed in where a site offers it. Then quit that browser.");
    const { status, lastWords } = await watchChild("chromium", child).exit();
    if (child.exitCode !== 0 && !isStopped) {
      throw new ToolError("launch_failed", [`${program} ${status}.`, ...lastWords.slice(-3)].join("\n"));
    }
    console.log("The browser has closed. noracu will use these sign-ins.");
    return 0;
  } finally {
    await profile.release();
  }
}
