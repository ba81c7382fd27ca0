import { createRequire } from "node:module";
import type * as Playwright from "playwright-core";
import { assetPath } from "../../core/assets.ts";

/** Playwright breaks when bundled, so it ships as files. */
export function loadPlaywright(): typeof Playwright {
  // Without this, loading probes /proc, which Deno opens only to a program with every permission.
  Deno.env.set("__IS_WSL_TEST__", "1");
  return createRequire(import.meta.url)(assetPath("node_modules/playwright-core/index.js"));
}
