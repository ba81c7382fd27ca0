import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { lookup } from "mrmime";
import { ToolError } from "../../core/errors.ts";
import type { SentFile } from "../../page/synthetic/uploads.ts";

const MOST_BYTES = 10 << 20;

export function requireCarriable(paths: string[]): void {
  if (paths.reduce((sum, path) => sum + Deno.statSync(path).size, 0) <= MOST_BYTES) return;
  throw new ToolError(
    "invalid_arguments",
    "paths hold more than 10 MB, the most for one call in the person's browser.",
  );
}

export function readFiles(paths: string[]): Promise<SentFile[]> {
  requireCarriable(paths);
  return Promise.all(
    paths.map(async (path) => ({
      name: basename(path),
      type: lookup(path) ?? "",
      base64: await readFile(path, "base64"),
    })),
  );
}
