import { delimiter, isAbsolute, join } from "node:path";
import { assetPath } from "../core/assets.ts";
import { attempt } from "../core/attempt.ts";

/** The absolute path that starts this noracu, fit for another program's settings: an upgrade keeps it valid. */
export function ownCommand(): string {
  return stableLinkTo(ownProgram(), Deno.env.get("PATH"));
}

/** The compiled binary, or the launcher. */
export function ownProgram(): string {
  return Deno.build.standalone ? Deno.execPath() : join(assetPath(""), "../../bin/noracu");
}

/**
 * Installers keep each version in a folder of its own, and repoint a link. So a link is preferred: Homebrew's,
 * which is found even on the bare PATH of an app, or else one on `searchPath`.
 */
export function stableLinkTo(program: string, searchPath = ""): string {
  const real = realPath(program) ?? program;
  const keg = /^(.*)\/Cellar\/([^/]+)\/[^/]+\/(.+)$/.exec(real);
  if (keg) {
    const [, prefix, formula, inside] = keg as unknown as [string, string, string, string];
    const link = join(prefix, "bin/noracu");
    // The link under opt stays even when the formula is unlinked.
    return realPath(link) === real ? link : join(prefix, "opt", formula, inside);
  }
  const links = searchPath.split(delimiter).filter(isAbsolute).map((folder) => join(folder, "noracu"));
  return links.find((link) => realPath(link) === real) ?? real;
}

function realPath(path: string): string | undefined {
  return attempt(() => Deno.realPathSync(path));
}
