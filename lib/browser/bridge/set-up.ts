// Writes the extension out, and registers Chrome's way to the tokens.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { assetPath } from "../../core/assets.ts";
import { messageOf } from "../../core/errors.ts";
import { shellWord } from "../../core/shell-word.ts";
import { CHROME_ORIGIN, HOST_NAME, type UserBrowser } from "../../extension/identity.ts";
import { manifestFor } from "../../extension/manifest.ts";
import { privateFolder } from "../../policy/home.ts";
import type { Home } from "./tokens.ts";

/** Each browser's folder of profiles. Chrome comes first. */
const BROWSER_FOLDERS = Deno.build.os === "darwin"
  ? ["Google/Chrome", "Google/Chrome Beta", "Chromium", "Microsoft Edge", "BraveSoftware/Brave-Browser"]
  : ["google-chrome", "google-chrome-beta", "chromium", "microsoft-edge", "BraveSoftware/Brave-Browser"];

const GUARDED = "macOS guards the browser's data. Give this terminal Full Disk Access in System Settings > " +
  "Privacy & Security, and run the command again.";

export function extensionFolder({ home }: Home, browser: UserBrowser): string {
  return join(home, "extension", browser);
}

export function hostScript({ home }: Home): string {
  return join(home, "extension", "host");
}

/** For Chrome and Chromium, and for their relatives that have been run here. */
export function hostManifests(): string[] {
  const root = Deno.build.os === "darwin"
    ? join(homedir(), "Library/Application Support")
    : Deno.env.get("XDG_CONFIG_HOME") || join(homedir(), ".config");
  return BROWSER_FOLDERS.filter((name) => /chrom(e|ium)$/i.test(name) || existsSync(join(root, name)))
    .map((name) => join(root, name, "NativeMessagingHosts", `${HOST_NAME}.json`));
}

export function setUpSteps(browser: UserBrowser, settings: Home): string {
  const last = browser === "chrome" ? chromeStep(settings) : SAFARI_STEP;
  return `run \`noracu extension install ${browser}\`; ${last}; and keep the browser open. \`noracu doctor\` checks each part.`;
}

export function chromeStep(settings: Home): string {
  const folder = extensionFolder(settings, "chrome");
  return `open chrome://extensions, turn on Developer mode, press Load unpacked and choose ${folder}`;
}

export const SAFARI_STEP =
  "open noracu.app once, then turn noracu on in Safari's Settings > Extensions and allow it on websites " +
  "(an unsigned build also needs Settings > Developer > Allow unsigned extensions, after each start of Safari)";

/** Every file of the extension, by name. */
export function extensionFiles(browser: UserBrowser): Map<string, Uint8Array> {
  const source = assetPath("extension");
  const files = new Map<string, Uint8Array>();
  for (const { name } of Deno.readDirSync(source)) files.set(name, Deno.readFileSync(join(source, name)));
  return files.set("manifest.json", new TextEncoder().encode(JSON.stringify(manifestFor(browser), null, 2)));
}

export function writeExtension(settings: Home, browser: UserBrowser): string {
  const folder = privateFolder(settings, "extension", browser);
  for (const [name, bytes] of extensionFiles(browser)) Deno.writeFileSync(join(folder, name), bytes);
  return folder;
}

/**
 * A manifest can name no argument and no setting, so it names a script that has them.
 * Gives a sentence for each browser whose folder could not be written.
 */
export function registerHost(settings: Home, command: string): string[] {
  const path = hostScript(settings);
  const run = `NORACU_HOME=${shellWord(settings.home)} exec ${shellWord(command)} extension host "$@"`;
  Deno.writeTextFileSync(path, `#!/bin/sh\n${run}\n`, { mode: 0o700 });
  const manifest = {
    name: HOST_NAME,
    description: "Tells the noracu extension which servers are running",
    path,
    type: "stdio",
    allowed_origins: [`${CHROME_ORIGIN}/`],
  };
  return hostManifests().flatMap((file) => {
    try {
      Deno.mkdirSync(join(file, ".."), { recursive: true });
      Deno.writeTextFileSync(file, JSON.stringify(manifest, null, 2));
      return [];
    } catch (error) {
      const isGuarded = Deno.build.os === "darwin" && error instanceof Deno.errors.PermissionDenied;
      return `${file} was not written, so that browser cannot connect: ${
        isGuarded ? GUARDED : messageOf(error)
      }`;
    }
  });
}

/** The program that the host's script starts. Any word in it may be in quotes. */
export function hostCommand(settings: Home): string | undefined {
  const word = String.raw`(?:'[^']*'|\\'|[^\s'\\])+`;
  const line = new RegExp(`^NORACU_HOME=${word} exec (${word}) extension host`, "m");
  return line.exec(Deno.readTextFileSync(hostScript(settings)))?.[1]?.replace(/'([^']*)'|\\(')/g, "$1$2");
}
