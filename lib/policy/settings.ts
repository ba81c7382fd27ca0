import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { attempt } from "../core/attempt.ts";
import { workingFolder } from "../core/working-folder.ts";
import { type HostPattern, parseHostPattern } from "./hosts.ts";

export const LAYER_NAMES = ["mac", "browser", "phone"] as const;
export type LayerName = typeof LAYER_NAMES[number];

export interface Settings {
  readOnly: boolean;
  allowEval: boolean;
  allowFileUrl: boolean;
  allowCdp: "no" | "own" | "any";
  /** Undefined allows every host. */
  allowHosts?: HostPattern[];
  denyHosts: HostPattern[];
  /** Their invalid certificates are accepted. */
  insecureHosts: HostPattern[];
  /** By default this follows the working folder. */
  readonly uploadDirs: string[];
  denyApps: string[];
  stopFile: string;
  userIdleSeconds: number;
  unattended: boolean;
  trace?: string;
  log?: string;
  record?: string;
  layers: LayerName[];
  home: string;
  chromium?: string;
  headless: boolean;
  autoInstall: boolean;
  ocrModel?: string;
}

export class SettingsError extends Error {}

const PREFIX = "NORACU_";
const ON = ["1", "true", "yes", "on"];
const OFF = ["0", "false", "no", "off"];

/** Throws `SettingsError` for a bad value or an unknown name: a typo must never leave a guard off. */
export function readSettings(env: Record<string, string> = Deno.env.toObject()): Settings {
  const known: string[] = [];
  function read<T>(name: string, parse: (value: string) => T): T | undefined {
    known.push(PREFIX + name);
    const value = env[PREFIX + name]?.trim();
    try {
      return value ? parse(value) : undefined;
    } catch (error) {
      throw new SettingsError(`${PREFIX}${name}=${JSON.stringify(value)}: ${(error as Error).message}`);
    }
  }

  const home = read("HOME", toPath) ?? join(homedir(), ".noracu");
  const evalDisabled = read("DISABLE_EVAL", toSwitch);
  const uploadDirs = read("UPLOAD_DIRS", (value) => toList(value, delimiter).map(toPath));
  const settings: Settings = {
    readOnly: read("READ_ONLY", toSwitch) ?? false,
    allowEval: Boolean(read("ALLOW_EVAL", toSwitch)) && !evalDisabled,
    allowFileUrl: read("ALLOW_FILE_URL", toSwitch) ?? false,
    allowCdp: read("ALLOW_CDP", toCdpMode) ?? "no",
    allowHosts: read("ALLOW_HOSTS", toHosts),
    denyHosts: read("DENY_HOSTS", toHosts) ?? [],
    insecureHosts: read("INSECURE_HOSTS", toHosts) ?? [],
    get uploadDirs() {
      return uploadDirs ?? usualUploadDirs(home);
    },
    denyApps: read("DENY_APPS", toList) ?? [],
    stopFile: read("STOP_FILE", toPath) ?? join(home, "stop"),
    userIdleSeconds: read("USER_IDLE_S", toSeconds) ?? 2,
    unattended: read("UNATTENDED", toSwitch) ?? false,
    trace: read("TRACE", toPath),
    log: read("LOG", toPath),
    record: read("RECORD", toPath),
    layers: read("LAYERS", toLayers) ?? (Deno.build.os === "darwin" ? ["mac", "browser"] : ["browser"]),
    home,
    chromium: read("CHROMIUM", toPath),
    headless: read("HEADLESS", toSwitch) ?? !hasDisplay(env),
    autoInstall: !read("DISABLE_AUTO_INSTALL", toSwitch),
    ocrModel: read("OCR_MODEL", toPath),
  };

  const unknown = Object.keys(env).find((name) =>
    name.toUpperCase().startsWith(PREFIX) && !known.includes(name)
  );
  if (unknown) {
    throw new SettingsError(`${unknown} is not a setting. The settings are ${known.sort().join(", ")}`);
  }
  return settings;
}

/** The variables that are set, as they were written. */
export function settingsGiven(env = Deno.env.toObject()): Record<string, string> {
  const given = Object.entries(env).filter(([name, value]) => name.startsWith(PREFIX) && value.trim());
  return Object.fromEntries(given.sort());
}

export function hasDisplay(env = Deno.env.toObject()): boolean {
  return Deno.build.os !== "linux" || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

function toSwitch(value: string): boolean {
  const word = value.toLowerCase();
  if (ON.includes(word) || OFF.includes(word)) return ON.includes(word);
  throw new Error(`use ${ON.join("/")} or ${OFF.join("/")}`);
}

function toCdpMode(value: string): Settings["allowCdp"] {
  const word = value.toLowerCase();
  if (word === "any") return "any";
  if (![...ON, ...OFF].includes(word)) throw new Error("use 1, any or 0");
  return toSwitch(word) ? "own" : "no";
}

/** Client configurations are JSON, where no shell expands `~`. */
export function toPath(value: string): string {
  const path = value.replace(/^~(?=$|\/)/, () => homedir());
  return isAbsolute(path) ? resolve(path) : resolve(workingFolder(), path);
}

function toList(value: string, separator = ","): string[] {
  const entries = value.split(separator).map((entry) => entry.trim()).filter(Boolean);
  if (!entries.length) throw new Error("the list is empty");
  return entries;
}

function toHosts(value: string): HostPattern[] {
  return toList(value).map(parseHostPattern);
}

function toSeconds(value: string): number {
  if (!/^\d+(\.\d+)?$/.test(value)) throw new Error("use a number of seconds, such as 2 or 0.5");
  return Number(value);
}

function toLayers(value: string): LayerName[] {
  const names = toList(value.toLowerCase());
  const unknown = names.find((name) => !LAYER_NAMES.includes(name as LayerName));
  if (unknown) throw new Error(`${unknown} is not one of ${LAYER_NAMES.join(", ")}`);
  return LAYER_NAMES.filter((name) => names.includes(name));
}

/** Clients often start servers in home or at the root, which would open every file to upload. */
function usualUploadDirs(home: string): string[] {
  const working = workingFolder();
  // A service account may have no home at all.
  const userHome = attempt(() => Deno.realPathSync(homedir())) ?? homedir();
  const holdsHome = working === "/" || `${userHome}/`.startsWith(`${working}/`);
  return [join(home, "downloads"), ...(holdsHome ? [] : [working])];
}
