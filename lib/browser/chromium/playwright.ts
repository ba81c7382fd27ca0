import { createRequire } from "node:module";
import type * as Playwright from "playwright-core";
import { assetPath } from "../../core/assets.ts";

/** The part of Playwright's own installer that noracu relies on. */
export interface Installer {
  registry: {
    registry: {
      findExecutable(
        name: string,
      ): { directory: string; browserVersion: string; downloadURLs: string[]; executablePath(): string };
    };
    browserDirectoryToMarkerFilePath(directory: string): string;
  };
  utils: { extractZip(archive: string, options: { dir: string }): Promise<void> };
}

export function loadPlaywright(): typeof Playwright {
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
