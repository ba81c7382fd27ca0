import { createRequire } from "node:module";
import type * as Playwright from "playwright-core";
import { assetPath } from "../../core/assets.ts";

/** The part of Playwright's own installer that noracu relies on. */
export interface Installer {
  registry: {
    registry: {
      findExecutable(name: string): { directory: string; downloadURLs: string[]; executablePath(): string };
    };
    browserDirectoryToMarkerFilePath(directory: string): string;
  };
  utils: { extractZip(archive: string, options: { dir: string }): Promise<void> };
}

export function loadPlaywright(): typeof Playwright {
  // Playwright records several deep stack traces for each command, at a third of a short command's time.
  Object.defineProperty(Error, "stackTraceLimit", { get: () => 0, set() {} });
  // Playwright would keep 10,000 finished requests, at some 20 KB each. It offers no other way to bound that.
  // The same number bounds open frames, so it cannot be much lower.
  load<{ server: { setMaxDispatchersForTest(most: number): void } }>("lib/coreBundle.js").server
    .setMaxDispatchersForTest(500);
  return load("index.js");
}

export function loadInstaller(): Installer {
  return load("lib/coreBundle.js");
}

/** Playwright breaks when bundled, so it ships as files. */
function load<Module>(file: string): Module {
  // Without this, loading probes /proc, which Deno opens only to a program with every permission.
  Deno.env.set("__IS_WSL_TEST__", "1");
  return createRequire(import.meta.url)(assetPath(`node_modules/playwright-core/${file}`));
}
