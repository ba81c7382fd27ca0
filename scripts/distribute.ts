// Turns the staged app into a binary, a package or an installation.
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, rename, rm, symlink } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { shellWord } from "../lib/core/shell-word.ts";
import { toPath } from "../lib/policy/settings.ts";
import { buildBinary, RuntimeUnavailable } from "./compile.ts";
import { Refusal, runCommand } from "./command.ts";
import { APP, BINARY, binaryArchive, PACKAGE_NAME, PLATFORM, RELEASE } from "./layout.ts";
import { thirdPartyNotices } from "./notices.ts";
import { run } from "./shell.ts";

await runCommand({
  async binary() {
    await buildBinary();
    console.log(BINARY);
  },
  package: () => archive(`dist/${PACKAGE_NAME}.tar.gz`, layOutPackage),
  // Takes the binary as it stands, since compiling again would drop its signature.
  archive: () =>
    archive(`${RELEASE}/${binaryArchive(PLATFORM)}`, async (folder) => {
      if (!existsSync(BINARY)) throw new Refusal("run `make binary` or `make sign` first.");
      await cp(BINARY, join(folder, "noracu"));
      await addLicences(folder);
    }),
  install,
});

async function layOutPackage(folder: string): Promise<void> {
  await cp(APP, join(folder, "app"), { recursive: true });
  await cp("build/bin", join(folder, "bin"), { recursive: true });
  await cp(Deno.execPath(), join(folder, "deno"), { dereference: true });
  await addLicences(folder);
}

async function addLicences(folder: string): Promise<void> {
  await cp("LICENSE", join(folder, "LICENSE"));
  await Deno.writeTextFile(join(folder, "THIRD-PARTY-NOTICES"), await thirdPartyNotices());
}

/** A tarball of one folder, named as the tarball is. */
function archive(path: string, fill: (folder: string) => Promise<void>): Promise<void> {
  return withScratch(dirname(path), async (scratch) => {
    const name = basename(path, ".tar.gz");
    await fill(join(scratch, name));
    // Otherwise root, unpacking it, would hand the files to whoever has the builder's user id.
    const owner = Deno.build.os === "darwin" ? ["--uid=0", "--gid=0"] : ["--owner=0", "--group=0"];
    await run("tar", ["-czf", "archive", "--numeric-owner", ...owner, name], {
      cwd: scratch,
      env: { COPYFILE_DISABLE: "1" },
    });
    await rename(join(scratch, "archive"), path);
    console.log(path);
  });
}

/** Everything is renamed into place: a running noracu is not written to, and macOS kills signed code that is. */
async function install(prefix = ""): Promise<void> {
  if (!prefix.trim()) throw new Refusal("PREFIX is empty. Name a folder, such as PREFIX=~/.local.");
  const [command, library] = ["bin/noracu", "lib/noracu"].map((path) => join(toPath(prefix), path)) as [
    string,
    string,
  ];
  if (existsSync(library) && !existsSync(join(library, "app/main.js"))) {
    throw new Refusal(`${library} holds something other than noracu. Move it, or choose another PREFIX.`);
  }
  await withScratch(dirname(command), async (scratch) => {
    const fresh = join(scratch, "noracu");
    try {
      await buildBinary();
      await cp(BINARY, fresh);
      await rename(fresh, command);
      await rm(library, { recursive: true, force: true });
    } catch (error) {
      if (!(error instanceof RuntimeUnavailable)) throw error;
      console.log(
        `Deno's compile runtime cannot be fetched, so the package is installed instead, in ${library}.`,
      );
      await replacePackage(library);
      await symlink(join(library, "bin/noracu"), fresh);
      await rename(fresh, command);
    }
  });
  console.log(`Installed ${command}. Next: ${shellWord(command)} doctor`);
}

function replacePackage(library: string): Promise<void> {
  return withScratch(dirname(library), async (scratch) => {
    await layOutPackage(join(scratch, "new"));
    if (existsSync(library)) await rename(library, join(scratch, "old"));
    await rename(join(scratch, "new"), library);
  });
}

/** The folder is inside `parent`, so that a rename out of it never crosses file systems. */
async function withScratch(parent: string, work: (scratch: string) => Promise<void>): Promise<void> {
  const scratch = await mkdir(parent, { recursive: true }).then(() => mkdtemp(resolve(parent, ".noracu-")))
    .catch(({ code }) => {
      throw new Refusal(
        `cannot write to ${parent} (${code}). To install, use a PREFIX of yours, such as ~/.local.`,
      );
    });
  try {
    await work(scratch);
  } finally {
    await rm(scratch, { recursive: true });
  }
}
