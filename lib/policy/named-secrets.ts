// Decides where a secret may go, and fetches its value. The model only ever has the name.
import { spawn } from "node:child_process";
import { homedir } from "node:os";
import { attempt } from "../core/attempt.ts";
import { ToolError } from "../core/errors.ts";
import type { Secrets } from "./secrets.ts";
import type { NamedSecret } from "./secrets-file.ts";

/** Where a secret is to be entered. */
export type Place = { origin: string } | { app: string } | "phone";

/** Leave to enter one secret in one place. */
export interface Permit {
  takesAnyField: boolean;
  /** Throws unless the secret may go into such a field. */
  requireField(isForSecrets: boolean): void;
  /** Runs the secret's command, if it has one. From then on the value is hidden in replies. */
  value(signal: AbortSignal): Promise<string>;
}

/** Time for the person to unlock their password manager. */
const COMMAND_TIMEOUT_MS = 30_000;
const LONGEST_VALUE = 20_000;

export class NamedSecrets {
  #named: NamedSecret[] = [];

  constructor(private readonly secrets: Secrets, private readonly timeoutMs = COMMAND_TIMEOUT_MS) {}

  define(named: NamedSecret[]): void {
    this.#named = named;
    // A site may show one before it has been used.
    for (const { source } of named) {
      if (!("command" in source)) {
        this.secrets.add("value" in source ? source.value : Deno.env.get(source.env) ?? "");
      }
    }
  }

  /** The names in secrets.toml that may be used there. */
  namesFor(place: Place): string[] {
    return this.#named.filter((secret) => isBound(secret, place)).map(({ name }) => name);
  }

  /** Throws `policy_denied` unless the secret is bound to that place. */
  permit(asked: string, place: Place): Permit {
    const name = plainName(asked);
    const named = this.#named.find((secret) => secret.name === name);
    const printed = this.secrets.printed(name);
    if (!named && !printed) throw this.#unknown(place);
    const origin = typeof place === "object" && "origin" in place ? place.origin : undefined;
    if (named ? !isBound(named, place) : !printed!.origins.has(origin ?? "")) {
      throw new ToolError(
        "policy_denied",
        named
          ? `the secret ${name} is only for ${
            placesOf(named)
          }, and this is not one of them. If the place is right, the person can add it in secrets.toml.`
          : `${name} works only on the origin that showed it. browser_save can write it to a file.`,
      );
    }
    return {
      takesAnyField: named?.anyField ?? false,
      requireField(isForSecrets) {
        if (isForSecrets || named?.anyField) return;
        throw new ToolError(
          "policy_denied",
          `the secret ${name} goes only into a field for passwords, codes, keys or cards, and this is none.` +
            (named ? ' The person can set fields = "any" for it in secrets.toml.' : ""),
        );
      },
      value: async (signal) => {
        const value = named ? await this.#fetch(named, signal) : printed!.value;
        this.secrets.add(value, { origin });
        return value;
      },
    };
  }

  /** The value of a secret that a page printed, for a file. */
  printedValue(asked: string): string {
    const name = plainName(asked);
    if (this.#named.some((secret) => secret.name === name)) {
      throw new ToolError("policy_denied", "a secret from secrets.toml is never written to a file.");
    }
    const printed = this.secrets.printed(name);
    if (printed) return printed.value;
    throw new ToolError(
      "invalid_arguments",
      "no page has shown that secret. Give the name in [redacted secret-1].",
    );
  }

  #unknown(place: Place): ToolError {
    const names = this.namesFor(place);
    // What was asked for is not repeated: it may be a password that was given in place of a name.
    return new ToolError(
      "invalid_arguments",
      `there is no secret of that name. ${
        names.length
          ? `Here you can use ${names.join(", ")}.`
          : "The person can add one for this place in secrets.toml."
      }`,
    );
  }

  async #fetch({ name, source }: NamedSecret, signal: AbortSignal): Promise<string> {
    const unavailable = (why: string) =>
      new ToolError("secret_unavailable", `the secret ${name} has no value: ${why}.`);
    if ("value" in source) return source.value;
    const value = "env" in source
      ? Deno.env.get(source.env)
      : await outputOf(source.command, this.timeoutMs, signal, unavailable);
    if (value?.trim()) return value;
    throw unavailable(
      "env" in source ? `${source.env} is not set for this server` : "its command printed nothing",
    );
  }
}

/** Models copy the whole mark. */
function plainName(asked: string): string {
  return asked.trim().replace(/^\[?redacted (.*?)\]?$/, "$1");
}

function isBound({ sites, apps, phone }: NamedSecret, place: Place): boolean {
  if (place === "phone") return phone;
  return "origin" in place ? sites.includes(place.origin) : apps.includes(place.app.toLowerCase());
}

function placesOf({ sites, apps, phone }: NamedSecret): string {
  return [...sites, ...apps, ...(phone ? ["the phone"] : [])].join(", ");
}

/** What the command prints, less its last line break. Its output reaches no error and no log. */
function outputOf(
  [program, ...args]: string[],
  timeoutMs: number,
  signal: AbortSignal,
  failure: (why: string) => Error,
): Promise<string> {
  signal.throwIfAborted();
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  // A group of its own, so that whatever it started can be ended with it.
  const child = spawn(program!.replace(/^~(?=\/)/, () => homedir()), args, {
    stdio: ["ignore", "pipe", "ignore"],
    detached: true,
  });
  const stop = (error: unknown) => {
    if (child.pid) attempt(() => Deno.kill(-child.pid!, "SIGKILL"));
    reject(error);
  };
  const cancel = () => stop(signal.reason);
  const timer = setTimeout(
    () =>
      stop(
        failure(
          `its command did not finish in ${
            timeoutMs / 1000
          } s. The person may have to unlock their password manager`,
        ),
      ),
    timeoutMs,
  );
  signal.addEventListener("abort", cancel);

  let output = "";
  const finish = () => resolve(output.replace(/\r?\n$/, ""));
  child.stdout?.setEncoding("utf8").on("data", (text: string) => {
    if ((output += text).length > LONGEST_VALUE) stop(failure("its command printed too much"));
  });
  child.on(
    "error",
    ({ code }: Error & { code?: string }) =>
      reject(failure(`its command could not be run (${code}). The person can check it with noracu doctor`)),
  );
  child.on("exit", (code, killer) => {
    if (code !== 0) {
      const status = killer ? `was killed by ${killer}` : `exited with code ${code}`;
      return reject(failure(`its command ${status}. The person can run it in a terminal to see why`));
    }
    child.on("close", finish);
    // An agent that the command started, as gpg does, can keep its output open for good.
    setTimeout(finish, child.stdout?.readableEnded ? 0 : 500);
  });
  return promise.finally(() => {
    clearTimeout(timer);
    signal.removeEventListener("abort", cancel);
    child.stdout?.destroy();
  });
}
