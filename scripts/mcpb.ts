// Packs archives of noracu into one MCP bundle, and writes the registry's entry for it.
import { existsSync, readdirSync } from "node:fs";
import { copyFile, mkdir, rm, writeFile } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import { type Zippable, zipSync } from "fflate";
import { Refusal, runCommand } from "./command.ts";
import { icon } from "./icon.ts";
import { BUNDLE, PACKAGE_NAME, VERSION } from "./layout.ts";
import { parseRepository, type Repository, sha256Of } from "./release.ts";
import { run } from "./shell.ts";

const DESCRIPTION = "Operate Mac apps, a browser and an iPhone, with each action checked";
const PLACEHOLDER = "https://github.com/OWNER/noracu";
const ARCHIVE_NAME = new RegExp(
  String.raw`^noracu-${RegExp.escape(VERSION)}-((?:darwin|linux)-(?:arm64|x86_64))(?:-binary)?\.tar\.gz$`,
);
const LAUNCHER = "server/start.sh";
/** The zip format's number for Unix. Under it, an entry's mode is kept in the high half of its attributes. */
const UNIX = 3;

await runCommand({
  async mcpb(folder = "", homepage = "", ...archives: string[]) {
    const repository = parseRepository(homepage.replace(/(\.git)?\/?$/, "") || PLACEHOLDER);
    const [bundle, entry] = [join(folder, BUNDLE), join(folder, "server.json")];
    const staged = await Deno.makeTempDir();
    try {
      await stage(staged, archives.length ? archives : [`dist/${PACKAGE_NAME}.tar.gz`], repository);
      await mkdir(folder, { recursive: true });
      await writeFile(bundle, zip(staged));
    } finally {
      await rm(staged, { recursive: true });
    }
    await writeJson(entry, registryEntry(repository, await sha256Of(bundle)));
    console.log(`${bundle}\n${entry}`);
    if (!homepage) console.log(`Both name ${PLACEHOLDER}. Set REPOSITORY before you publish them.`);
  },
});

/** One bundle holds every platform, because neither a manifest nor the registry can name a processor. */
async function stage(folder: string, archives: string[], repository: Repository): Promise<void> {
  const systems = new Set<string>();
  for (const archive of archives) {
    const platform = ARCHIVE_NAME.exec(basename(archive))?.[1];
    if (!platform || !existsSync(archive)) {
      throw new Refusal(`${archive} is not an archive from \`make package\` or \`make archive\`.`);
    }
    const inside = join(folder, "server", platform);
    await mkdir(inside, { recursive: true });
    await run("tar", ["-xzf", archive, "-C", inside, "--strip-components", "1"]);
    systems.add(platform.split("-")[0]!);
  }
  await copyFile("packaging/mcpb-start.sh", join(folder, LAUNCHER));
  await icon(512)(join(folder, "icon.png"));
  await writeJson(join(folder, "manifest.json"), manifest(repository, [...systems]));
}

function manifest({ homepage, owner }: Repository, platforms: string[]) {
  const env = { NORACU_READ_ONLY: "${user_config.read_only}" };
  return {
    manifest_version: "0.3",
    name: "noracu",
    version: VERSION,
    description: DESCRIPTION,
    author: { name: owner },
    repository: { type: "git", url: homepage },
    license: "MIT",
    icon: "icon.png",
    server: {
      type: "binary",
      entry_point: LAUNCHER,
      mcp_config: {
        // Claude Desktop drops file modes when it unpacks, so nothing in the bundle can be run directly.
        command: "/bin/sh",
        args: [`\${__dirname}/${LAUNCHER}`],
        env,
        platform_overrides: { darwin: { env: { ...env, NORACU_LAYERS: "${user_config.layers}" } } },
      },
    },
    tools_generated: true,
    compatibility: { platforms },
    user_config: {
      read_only: {
        type: "boolean",
        title: "Read only",
        description: "Look and browse, but send no input.",
        default: false,
      },
      layers: {
        type: "string",
        title: "Layers",
        description: "On a Mac: any of mac, browser and phone, with commas between them.",
        default: "mac,browser",
      },
    },
  };
}

function registryEntry({ homepage, owner, urlOf }: Repository, fileSha256: string) {
  return {
    $schema: "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
    // A workflow may publish only under its owner's name, in the same case.
    name: `io.github.${owner}/noracu`,
    description: DESCRIPTION,
    version: VERSION,
    repository: { url: homepage, source: "github" },
    packages: [{ registryType: "mcpb", identifier: urlOf(BUNDLE), fileSha256, transport: { type: "stdio" } }],
  };
}

function zip(folder: string): Uint8Array {
  const files: Zippable = {};
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    files[relative(folder, path)] = [Deno.readFileSync(path), {
      os: UNIX,
      attrs: Deno.statSync(path).mode! << 16,
    }];
  }
  return zipSync(files);
}

function writeJson(path: string, value: unknown): Promise<void> {
  return writeFile(path, `${JSON.stringify(value, null, 2)}\n`);
}
