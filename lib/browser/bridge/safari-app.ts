// Safari takes an extension only inside a Mac app, which Apple's packager generates and Xcode builds.
import { existsSync, readdirSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, isAbsolute, join, relative } from "node:path";
import { assetPath } from "../../core/assets.ts";
import { attempt } from "../../core/attempt.ts";
import { VERSION } from "../../core/version.ts";
import { privateFolder } from "../../policy/home.ts";
import { writeExtension } from "./set-up.ts";
import type { Home } from "./tokens.ts";

/** The packager makes the app's id end in its name, and the extension's id must start with the app's. */
const [APP_NAME, APP_ID] = ["noracu", "dev.noracu.noracu"];
const HANDLER = "SafariWebExtensionHandler.swift";
const PACKAGERS = ["safari-web-extension-packager", "safari-web-extension-converter"];
export const APPLICATIONS = "/Applications";

export class SetUpError extends Error {}

export interface SafariOptions {
  /** The folder that gets the app. */
  output: string;
  /** A signing identity, or `-` to sign for this Mac alone. */
  identity: string;
}

/** What was installed, for `noracu doctor`. */
export interface SafariRecord {
  app: string;
  /** The one folder that the sandbox lets the extension read. */
  granted: string;
}

export function safariRecord({ home }: Home): SafariRecord {
  // An app from a release was built for the usual home.
  return attempt(() => JSON.parse(Deno.readTextFileSync(join(home, "extension/safari.json")))) ??
    {
      app: join(APPLICATIONS, `${APP_NAME}.app`),
      granted: join(Deno.realPathSync(homedir()), ".noracu/tokens"),
    };
}

/** Asks nothing and opens nothing. Returns the app's path. */
export async function installSafariApp(
  settings: Home,
  { output, identity }: SafariOptions,
) {
  const packager = await findPackager();
  const app = join(output, `${APP_NAME}.app`);
  const isOwn = attempt(() => Deno.readTextFileSync(join(app, "Contents/Info.plist")).includes(APP_ID));
  if (existsSync(app) && !isOwn) throw new SetUpError(`${app} is another app. Move it, or give --output.`);

  // The sandbox compares the path that links lead to.
  const granted = Deno.realPathSync(privateFolder(settings, "tokens"));
  const fromHome = relative(Deno.realPathSync(homedir()), granted);
  const folder = fromHome.startsWith("../") ? granted : fromHome;
  const resources = writeExtension(settings, "safari");
  const work = await Deno.makeTempDir({ prefix: "noracu-safari-" });
  try {
    await run("xcrun", [
      ...[
        packager,
        resources,
        "--project-location",
        work,
        "--app-name",
        APP_NAME,
        "--bundle-identifier",
        APP_ID,
      ],
      ...["--swift", "--macos-only", "--copy-resources", "--no-open", "--no-prompt", "--force"],
    ]);
    const handler = Deno.readTextFileSync(assetPath(HANDLER))
      .replace(/^let tokenFolder = .*$/m, () => `let tokenFolder = ${swiftString(folder)}`);
    Deno.writeTextFileSync(only(work, (name) => name === HANDLER), handler);
    const built = await build(only(work, (name) => name.endsWith(".xcodeproj")), work);

    // The app's signature seals the extension's, so that one comes first.
    await sign(only(built, (name) => name.endsWith(".appex")), identity, work, folder);
    await sign(built, identity, work);
    await rm(app, { recursive: true, force: true });
    await cp(built, app, { recursive: true, verbatimSymlinks: true });
  } finally {
    await rm(work, { recursive: true, force: true });
  }
  const record: SafariRecord = { app, granted };
  Deno.writeTextFileSync(join(settings.home, "extension/safari.json"), JSON.stringify(record));
  return app;
}

async function findPackager(): Promise<string> {
  for (const name of PACKAGERS) {
    if (await run("xcrun", ["--find", name]).then(() => true, () => false)) return name;
  }
  throw new SetUpError(
    "Safari's extension is built on a Mac with Xcode; the Command Line Tools are not enough. " +
      "Install Xcode, then run `sudo xcode-select --switch /Applications/Xcode.app`. A release's noracu-safari cask needs neither.",
  );
}

async function build(project: string, work: string): Promise<string> {
  // Safari keeps serving its cached scripts unless the version rises.
  const version = VERSION.replace(/\d+$/, String(Math.floor(Date.now() / 1000)));
  const products = join(work, "products");
  await run("xcodebuild", [
    ...[
      "-quiet",
      "-project",
      project,
      "-target",
      APP_NAME,
      "-configuration",
      "Release",
      `SYMROOT=${products}`,
    ],
    ...["CODE_SIGNING_ALLOWED=NO", "ONLY_ACTIVE_ARCH=NO", "MACOSX_DEPLOYMENT_TARGET=14.0"],
    ...[`MARKETING_VERSION=${version}`, "build"],
  ]);
  return join(products, "Release", `${APP_NAME}.app`);
}

async function sign(bundle: string, identity: string, work: string, readable?: string): Promise<void> {
  const kind = isAbsolute(readable ?? "") ? "absolute-path" : "home-relative-path";
  const path = `${join("/", readable ?? "")}/`.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const entitlements = join(work, `${basename(bundle)}.entitlements`);
  Deno.writeTextFileSync(
    entitlements,
    [
      `<?xml version="1.0" encoding="UTF-8"?>`,
      `<plist version="1.0"><dict>`,
      `<key>com.apple.security.app-sandbox</key><true/>`,
      `<key>com.apple.security.network.client</key><true/>`,
      readable === undefined
        ? ""
        : `<key>com.apple.security.temporary-exception.files.${kind}.read-only</key>` +
          `<array><string>${path}</string></array>`,
      `</dict></plist>\n`,
    ].join("\n"),
  );
  const forRelease = identity === "-" ? [] : ["--timestamp", "--options", "runtime"];
  await run("codesign", [
    "--force",
    "--sign",
    identity,
    ...forRelease,
    "--entitlements",
    entitlements,
    bundle,
  ]);
}

function swiftString(text: string): string {
  return `"${text.replace(/["\\\p{C}]/gu, (one) => `\\u{${one.codePointAt(0)!.toString(16)}}`)}"`;
}

/** The packager's layout differs between versions of Xcode, so its parts are found by name. */
function only(folder: string, fits: (name: string) => boolean): string {
  const found = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) =>
    fits(basename(path))
  );
  if (found.length === 1) return join(folder, found[0]!);
  throw new SetUpError("this Xcode lays out its extension projects in a way that noracu does not know.");
}

async function run(program: string, args: string[]): Promise<void> {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, stdin: "null" }).output();
  if (success) return;
  const said = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes)).join("").trim();
  throw new SetUpError(`${program} failed:\n${said.split("\n").slice(-30).join("\n")}`);
}
