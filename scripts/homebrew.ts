// Adds checksums, a formula and a cask to the files of a release.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Refusal, runCommand } from "./command.ts";
import { binaryArchive, BUNDLE, RELEASE, SAFARI_APP, SAFARI_ARCHIVE, VERSION } from "./layout.ts";
import { parseRepository, sha256Of } from "./release.ts";
import { fill } from "./template.ts";

const PLATFORMS = ["darwin-arm64", "darwin-x86_64", "linux-arm64", "linux-x86_64"];
const FILES = {
  ...Object.fromEntries(PLATFORMS.map((platform) => [platform, binaryArchive(platform)])),
  safari: SAFARI_ARCHIVE,
  bundle: BUNDLE,
};

await runCommand({
  /** `homepage` is the address of the repository that publishes the release. */
  async tap(homepage = "", folder = RELEASE) {
    const { owner, urlOf } = parseRepository(homepage);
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
      const sha256 = await sha256Of(join(folder, name));
      values.set(`sha256 ${key}`, sha256).set(`url ${key}`, urlOf(name));
      checksums += `${sha256}  ${name}\n`;
    }
    await Deno.writeTextFile(join(folder, "SHA256SUMS"), checksums);
    await Deno.writeTextFile(join(folder, "noracu.rb"), fill("packaging/formula.rb.in", values));
    await Deno.writeTextFile(join(folder, "noracu-safari.rb"), fill("packaging/cask.rb.in", values));
  },
});
