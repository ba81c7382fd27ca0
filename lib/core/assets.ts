import { fileURLToPath } from "node:url";

/** Where a file listed in `scripts/assets.ts` is: in the staged app, or inside the compiled binary. */
export function assetPath(name: string): string {
  return fileURLToPath(import.meta.resolve(`#assets/${name}`));
}
