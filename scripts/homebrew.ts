// Adds checksums, a formula and a cask to the files of a release.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Refusal, runCommand } from "./command.ts";
import { binaryArchive, RELEASE, SAFARI_APP, SAFARI_ARCHIVE, VERSION } from "./layout.ts";
import { fill } from "./template.ts";

const PLATFORMS = ["darwin-arm64", "darwin-x86_64", "linux-arm64", "linux-x86_64"];
const FILES = {
  ...Object.fromEntries(PLATFORMS.map((platform) => [platform, binaryArchive(platform)])),
  safari: SAFARI_ARCHIVE,
};

await runCommand({
  /** `homepage` is the address of the repository that publishes the release. */
  async tap(homepage = "", folder = RELEASE) {
    const owner = /^https:\/\/[\w.-]+\/([\w.-]+)\/[\w.-]+$/.exec(homepage)?.[1];
    if (!owner) {
      throw new Refusal("set REPOSITORY to the repository's address: https://<host>/<owner>/<name>.");
    }
    const missing = Object.values(FILES).filter((name) => !existsSync(join(folder, name)));
    if (missing.length) throw new Refusal(`${folder} lacks ${missing.join(", ")}.`);

    const values = new Map([
      ["homepage", homepage],
      ["version", VERSION],
      ["tap", `${owner.toLowerCase()}/noracu`],
      ["app", SAFARI_APP],
    ]);
    let checksums = "";
    for (const [key, name] of Object.entries(FILES)) {
      const sha256 = createHash("sha256").update(await Deno.readFile(join(folder, name))).digest("hex");
      values.set(`sha256 ${key}`, sha256).set(
        `url ${key}`,
        `${homepage}/releases/download/v${VERSION}/${name}`,
      );
      checksums += `${sha256}  ${name}\n`;
    }
    await Deno.writeTextFile(join(folder, "SHA256SUMS"), checksums);
    await Deno.writeTextFile(join(folder, "noracu.rb"), fill("packaging/formula.rb.in", values));
    await Deno.writeTextFile(join(folder, "noracu-safari.rb"), fill("packaging/cask.rb.in", values));
  },
});
