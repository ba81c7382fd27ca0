// Where the build puts things, and what it calls them.
import { VERSION } from "../lib/core/version.ts";

export { VERSION };
export const APP = "build/app";
export const BINARY = "dist/noracu";
/** The one asset that is Swift, which only a Mac compiles. */
export const HELPER = "noracu-helper";
/** What a release publishes. */
export const RELEASE = "dist/release";

/** How the app runs, compiled or from the launcher. */
export const RUN_FLAGS = [
  "--no-prompt",
  "--permission-set",
  // Left alone, V8 lets the heap of a long session grow to several times what it holds.
  "--v8-flags=--heap-growing-percent=20,--max-semi-space-size=8",
];

export const PLATFORM = `${Deno.build.os}-${Deno.build.arch === "aarch64" ? "arm64" : Deno.build.arch}`;
export const PACKAGE_NAME = `noracu-${VERSION}-${PLATFORM}`;
export const SAFARI_APP = "noracu.app";
export const SAFARI_ARCHIVE = `noracu-${VERSION}-safari.zip`;
export const BUNDLE = `noracu-${VERSION}.mcpb`;

export function binaryArchive(platform: string): string {
  return `noracu-${VERSION}-${platform}-binary.tar.gz`;
}
