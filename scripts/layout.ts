// Where the build puts things, and what it calls them.
import { VERSION } from "../lib/core/version.ts";

export { VERSION };
export const APP = "build/app";
export const BINARY = "dist/noracu";
/** The one asset that is Swift, which only a Mac compiles. */
export const HELPER = "noracu-helper";
/** What a release publishes. */
export const RELEASE = "dist/release";

export const PLATFORM = `${Deno.build.os}-${Deno.build.arch === "aarch64" ? "arm64" : Deno.build.arch}`;
export const PACKAGE_NAME = `noracu-${VERSION}-${PLATFORM}`;
export const SAFARI_APP = "noracu.app";
export const SAFARI_ARCHIVE = `noracu-${VERSION}-safari.zip`;

export function binaryArchive(platform: string): string {
  return `noracu-${VERSION}-${platform}-binary.tar.gz`;
}

/** A failure that the person can put right. It is shown without a stack. */
export class Refusal extends Error {}

/** Runs the command that the script's first argument names. */
export async function runCommand(commands: Record<string, (...args: string[]) => Promise<void>>) {
  const [name = "", ...args] = Deno.args;
  try {
    if (!Object.hasOwn(commands, name)) throw new Refusal(`name one of ${Object.keys(commands).join(", ")}.`);
    await commands[name]!(...args);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    console.error("%s", [`${name}: ${error.message}`, error.cause].filter(Boolean).join("\n"));
    Deno.exit(1);
  }
}
