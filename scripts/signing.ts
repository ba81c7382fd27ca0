import { existsSync } from "node:fs";
import { copyFile, mkdir, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { Refusal } from "./command.ts";
import { APP, BINARY, HELPER, RELEASE, SAFARI_APP, SAFARI_ARCHIVE } from "./layout.ts";

/** What signing needs of a Mac. A test supplies its own. */
export interface Mac {
  env: Record<string, string | undefined>;
  /** The checkout. */
  root: string;
  /** Resolves to what the program printed, and rejects if it fails. */
  run(program: string, args: string[]): Promise<string>;
  buildBinary(): Promise<void>;
}

const STAGED_HELPER = `${APP}/assets/${HELPER}`;

/** The helper is signed before it is embedded: once it is data inside the binary, nothing can sign it. */
export async function sign(mac: Mac): Promise<void> {
  const identity = required(mac, "SIGN_IDENTITY");
  async function codesign(file: string, ...options: string[]) {
    const path = join(mac.root, file);
    await mac.run("codesign", [
      "--force",
      "--timestamp",
      "--options",
      "runtime",
      ...options,
      "--sign",
      identity,
      path,
    ]);
    await mac.run("codesign", ["--verify", "--strict", path]);
  }
  await codesign(STAGED_HELPER);
  await mac.buildBinary();
  // V8 writes machine code, which the hardened runtime otherwise forbids.
  await codesign(BINARY, "--entitlements", join(mac.root, "packaging/noracu.entitlements"));
  // A signature can be valid on a program that dies at launch.
  await mac.run(join(mac.root, BINARY), ["--version"]);
}

/** Apple cannot see the helper inside the binary, so a copy goes along. Neither can carry a stapled ticket. */
export async function notarize(mac: Mac): Promise<void> {
  const account = notaryAccount(mac);
  if (!existsSync(join(mac.root, BINARY))) throw new Refusal("run `make sign` first.");
  const folder = await emptyFolder(join(mac.root, "dist/notarize"));
  for (const file of [BINARY, STAGED_HELPER]) {
    await copyFile(join(mac.root, file), join(folder, basename(file)));
  }
  await submit(mac, account, folder);
}

/** The app that carries Safari's extension, ready for people who have no Xcode. */
export async function buildSafariApp(mac: Mac): Promise<void> {
  const [identity, account] = [required(mac, "SIGN_IDENTITY"), notaryAccount(mac)];
  if (mac.env.NORACU_HOME) {
    throw new Refusal("unset NORACU_HOME: the app would look for tokens there on every Mac.");
  }
  const folder = await emptyFolder(join(mac.root, "dist/safari"));
  const app = join(folder, SAFARI_APP);
  const options = ["--output", folder, "--identity", identity];
  await mac.run(join(mac.root, "build/bin/noracu"), ["extension", "install", "safari", ...options]);
  await mac.run("codesign", ["--verify", "--strict", "--deep", app]);
  await submit(mac, account, app);
  // With the ticket inside, the app opens on a Mac that is offline.
  await mac.run("xcrun", ["stapler", "staple", app]);
  await mkdir(join(mac.root, RELEASE), { recursive: true });
  await zip(mac, app, join(mac.root, RELEASE, SAFARI_ARCHIVE));
}

/** The verdict is read from notarytool's answer, since its exit code can be 0 for a rejection. */
async function submit(mac: Mac, account: string[], path: string): Promise<void> {
  await zip(mac, path, `${path}.zip`);
  const notarytool = (...args: string[]) => mac.run("xcrun", ["notarytool", ...args, ...account]);
  const { id, status } = JSON.parse(
    await notarytool("submit", `${path}.zip`, "--wait", "--output-format", "json"),
  );
  if (status === "Accepted") return;
  throw new Refusal(`Apple's verdict on ${path} is ${status}.`, { cause: await notarytool("log", id) });
}

function zip(mac: Mac, path: string, archive: string): Promise<string> {
  return mac.run("ditto", ["-c", "-k", "--sequesterRsrc", "--keepParent", path, archive]);
}

function notaryAccount(mac: Mac): string[] {
  const keychain = mac.env.NOTARY_KEYCHAIN;
  return ["--keychain-profile", required(mac, "NOTARY_PROFILE"), ...keychain ? ["--keychain", keychain] : []];
}

function required({ env }: Mac, name: string): string {
  const value = env[name]?.trim();
  if (!value) throw new Refusal(`set ${name}; docs/releasing.md says to what.`);
  return value;
}

async function emptyFolder(path: string): Promise<string> {
  await rm(path, { recursive: true, force: true });
  await mkdir(path, { recursive: true });
  return path;
}
