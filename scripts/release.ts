// Where a release is published, and how its files are identified.
import { createHash } from "node:crypto";
import { Refusal } from "./command.ts";
import { VERSION } from "./layout.ts";

export interface Repository {
  homepage: string;
  owner: string;
  /** The address of one file of this version's release. */
  urlOf(file: string): string;
}

export function parseRepository(homepage: string): Repository {
  const owner = /^https:\/\/[\w.-]+\/([\w.-]+)\/[\w.-]+$/.exec(homepage)?.[1];
  if (!owner) throw new Refusal("set REPOSITORY to the repository's address: https://<host>/<owner>/<name>.");
  return { homepage, owner, urlOf: (file) => `${homepage}/releases/download/v${VERSION}/${file}` };
}

export async function sha256Of(path: string): Promise<string> {
  return createHash("sha256").update(await Deno.readFile(path)).digest("hex");
}
