// Reads secrets.toml. No message quotes the file, since it may hold values.
import { join } from "node:path";
import { shellWord } from "../core/shell-word.ts";
import { type Settings, SettingsError } from "./settings.ts";

export type Source = { command: string[] } | { env: string } | { value: string };

export interface NamedSecret {
  name: string;
  /** Origins. */
  sites: string[];
  /** Bundle ids, in lower case. */
  apps: string[];
  phone: boolean;
  /** Whether fields that are not for secrets take it too. */
  anyField: boolean;
  source: Source;
}

const KEYS = ["sites", "apps", "phone", "command", "env", "value", "fields"];
const SOURCES = ["command", "env", "value"];
const LARGEST_FILE = 1_000_000;

class Fault extends Error {
  constructor(message: string, readonly key?: string) {
    super(message);
  }
}

export function secretsPath({ home }: Pick<Settings, "home">): string {
  return join(home, "secrets.toml");
}

/** None if there is no file. Throws `SettingsError`, with the line at fault. */
export async function readSecretsFile(path: string): Promise<NamedSecret[]> {
  const text = readPrivate(path);
  if (text === undefined) return [];
  const { parse, TomlError } = await import("smol-toml");
  let tables: Record<string, unknown>;
  try {
    tables = parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const hint = /[“”‘’]/.test(text.split("\n")[error.line - 1] ?? "") ? "; use straight quotes" : "";
    throw new SettingsError(`${path}, line ${error.line}: ${error.message.split("\n", 1)[0]}${hint}`);
  }
  return Object.entries(tables).map(([name, table]) => {
    try {
      return secretOf(name, table);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      throw new SettingsError(`${path}, line ${lineOf(text, name, error.key)}: ${error.message}`);
    }
  });
}

function readPrivate(path: string): string | undefined {
  let info: Deno.FileInfo;
  try {
    info = Deno.statSync(path);
  } catch {
    // A home folder that cannot be used is reported by the first call that needs it.
    return undefined;
  }
  const refuse = (why: string) => new SettingsError(`${path} ${why}`);
  if (!info.isFile) throw refuse("is not a file");
  if (info.uid !== Deno.uid()) throw refuse("belongs to another user");
  if (info.mode! & 0o077) throw refuse(`is open to other users. Run chmod 600 ${shellWord(path)}`);
  if (info.size > LARGEST_FILE) throw refuse("is larger than 1 MB");
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Deno.readFileSync(path));
  } catch (error) {
    throw refuse(error instanceof TypeError ? "is not UTF-8 text" : "cannot be read");
  }
}

function secretOf(name: string, entries: unknown): NamedSecret {
  if (Object.prototype.toString.call(entries) !== "[object Object]") {
    throw new Fault("each secret is a table that begins with its name, as in [bank]");
  }
  if (!/^[\p{L}\d][\p{L}\d_.@-]{0,59}$/u.test(name) || /^secret-\d+$/.test(name)) {
    throw new Fault("a name has up to 60 letters, digits and _ . @ -, and is not secret-<number>");
  }
  const table = entries as Record<string, unknown>;
  const unknown = Object.keys(table).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) {
    const hint = typeof table[unknown] === "object" && !Array.isArray(table[unknown])
      ? ". Quote a name that has a dot"
      : "";
    throw new Fault(`[${name}] has an unknown key. The keys are ${KEYS.join(", ")}${hint}`, unknown);
  }
  const { phone = false, fields = "secret" } = table;
  if (typeof phone !== "boolean") throw new Fault("phone is true or false", "phone");
  if (fields !== "any" && fields !== "secret") throw new Fault('fields is "any", or left out', "fields");
  const sites = listAt(table, "sites").map(originOf);
  const apps = listAt(table, "apps").map((id) => id.trim().toLowerCase());
  if (apps.some((id) => !/^[\w-]+(?:\.[\w-]+)+$/.test(id))) {
    throw new Fault("apps holds bundle ids, such as com.apple.mail", "apps");
  }
  if (!sites.length && !apps.length && !phone) throw new Fault(`[${name}] needs sites, apps or phone = true`);
  return { name, sites, apps, phone, anyField: fields === "any", source: sourceOf(name, table) };
}

function listAt(table: Record<string, unknown>, key: string): string[] {
  const list = [table[key] ?? []].flat();
  if (list.every((entry) => typeof entry === "string")) return list;
  throw new Fault(`${key} is a list of quoted texts`, key);
}

/** A host alone means HTTPS. A path is refused, since it would promise a limit that browsers do not keep. */
function originOf(site: string): string {
  const url = URL.parse(site.includes("://") ? site.trim() : `https://${site.trim()}`);
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/` && !url.host.includes("*")) {
    return url.origin;
  }
  throw new Fault("sites holds origins, such as https://bank.example, with no path or wildcard", "sites");
}

function sourceOf(name: string, table: Record<string, unknown>): Source {
  const [key, second] = SOURCES.filter((key) => key in table);
  if (!key || second) throw new Fault(`[${name}] needs exactly one of command, env and value`, second);
  const given = table[key];
  if (key === "command") {
    const command = Array.isArray(given) ? listAt(table, key) : [];
    if (command[0] && !command.join().includes("\0")) return { command };
    throw new Fault(
      'command is a list of a program and its arguments, as in ["op", "read", "…"]. No shell runs it',
      key,
    );
  }
  if (typeof given !== "string" || !given) throw new Fault(`${key} is a quoted text`, key);
  if (key === "value") return { value: given };
  if (/^[A-Za-z_]\w*$/.test(given)) return { env: given };
  throw new Fault("env is the name of a variable, without $", key);
}

/** The parser keeps no positions, so the table's line, and then the key's, are looked up in the text. */
function lineOf(text: string, name: string, key?: string): number {
  const lines = text.split("\n");
  const find = (word: string, opening: string, from: number) => {
    const pattern = new RegExp(`^\\s*${opening}\\s*["']?${RegExp.escape(word)}["']?\\s*[\\].=]`);
    return lines.findIndex((line, at) => at >= from && pattern.test(line));
  };
  const header = find(name, "\\[+", 0);
  const table = header >= 0 ? header : Math.max(0, find(name, "", 0));
  return Math.max(table, key === undefined ? 0 : find(key, "", table)) + 1;
}
