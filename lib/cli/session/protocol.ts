import { shellWord } from "../../core/shell-word.ts";
import { VERSION } from "../../core/version.ts";
import { inFolder } from "../../core/working-folder.ts";
import { type Settings, settingsGiven } from "../../policy/settings.ts";
import type { ToolCall } from "../run-calls.ts";

export const STOP = "stop";

/** The server's first message. A command sends its calls only after it, so until then it can safely start again. */
export interface Greeting {
  version: string;
  /** The value in force of each setting, as JSON. */
  settings: Record<string, string | undefined>;
  given: Record<string, string>;
}

export interface Request {
  calls: ToolCall[];
  folder: string;
}

/** One reply to print, or the end of the command. */
export type Response = { text: string } | { exitCode: number };

export function greetingOf(settings: Settings): Greeting {
  // The default upload folders follow each command's folder, which is no difference in settings.
  const entries = inFolder("/(working folder)", () => Object.entries(settings));
  return {
    version: VERSION,
    settings: Object.fromEntries(entries.map(([name, value]) => [name, JSON.stringify(value)])),
    given: settingsGiven(),
  };
}

/** Why a command may not join a server, if it may not. */
export function mismatch(server: Greeting, command: Greeting): string | undefined {
  if (server.version !== command.version) {
    return `runs noracu ${server.version}, and this is ${command.version}`;
  }
  const differing = Object.keys({ ...server.settings, ...command.settings })
    .filter((name) => server.settings[name] !== command.settings[name]);
  if (!differing.length) return undefined;
  const only = (one: Greeting, other: Greeting) =>
    asAssignments(Object.entries(one.given).filter(([name, value]) => other.given[name] !== value)) || "none";
  return `has other settings (${differing.join(", ")}). ` +
    `Set only there: ${only(server, command)}. Set only here: ${only(command, server)}`;
}

export function asAssignments(variables: [string, string][]): string {
  return variables.map(([name, value]) => `${name}=${shellWord(value)}`).join(" ");
}
