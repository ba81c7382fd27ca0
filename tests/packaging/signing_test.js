// The steps run against a stand-in for Apple's tools, which holds their rules of order. No Mac is involved.
import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { APP, BINARY, HELPER, RELEASE, SAFARI_APP, SAFARI_ARCHIVE } from "../../scripts/layout.ts";
import { buildSafariApp, notarize, sign } from "../../scripts/signing.ts";
import { scratchFolder } from "../cli/command.js";

const read = (path) => readFileSync(path, "utf8");

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Each file is a text to which a tool adds what it did. */
function standIn(root, verdict = "Accepted") {
  const helper = join(root, APP, "assets", HELPER);
  write(helper, "helper");
  const submitted = [];
  const after = (args, option) => args.includes(option) ? args[args.indexOf(option) + 1] : undefined;
  const tools = {
    codesign(args) {
      if (args.includes("--verify")) return assert.match(read(args.at(-1)), /signed by Dev[^)]*$/);
      assert(args.includes("--timestamp") && after(args, "--options") === "runtime");
      const entitlements = after(args, "--entitlements");
      appendFileSync(
        args.at(-1),
        ` signed by ${after(args, "--sign")}${entitlements ? ` with ${basename(entitlements)}` : ""}`,
      );
    },
    ditto(args) {
      const [source, archive] = args.slice(-2);
      const files = statSync(source).isFile()
        ? [source]
        : readdirSync(source).map((name) => join(source, name));
      writeFileSync(archive, files.sort().map(read).join("\n"));
    },
    xcrun([tool, verb, subject, ...options]) {
      if (tool === "stapler") {
        return appendFileSync(subject, submitted.includes(read(subject)) ? ", stapled" : "");
      }
      assert.equal(after(options, "--keychain-profile"), "profile");
      if (verb === "log") return `the reasons for ${subject}`;
      submitted.push(read(subject));
      return JSON.stringify({ id: "7", status: options.includes("--wait") ? verdict : "In Progress" });
    },
    noracu(args) {
      if (args[0] === "extension") {
        write(join(after(args, "--output"), SAFARI_APP), `app signed by ${after(args, "--identity")}`);
      }
    },
  };
  return {
    root,
    submitted,
    env: { SIGN_IDENTITY: "Dev", NOTARY_PROFILE: "profile" },
    run: (program, args) => Promise.try(tools[basename(program)], args),
    buildBinary: () => Promise.try(write, join(root, BINARY), `binary(${read(helper)})`),
  };
}

Deno.test("the helper is signed before it is embedded, and is notarized beside the binary", async () => {
  using root = scratchFolder();
  const mac = standIn(root.path);
  await assert.rejects(notarize(mac), /make sign/);
  await sign(mac);
  await notarize(mac);
  assert.deepEqual(mac.submitted, [
    "binary(helper signed by Dev) signed by Dev with noracu.entitlements\nhelper signed by Dev",
  ]);
});

Deno.test("Safari's app is released with its ticket stapled, and only for the usual home", async () => {
  using root = scratchFolder();
  const mac = standIn(root.path);
  await assert.rejects(
    buildSafariApp({ ...mac, env: { ...mac.env, NORACU_HOME: "/elsewhere" } }),
    /NORACU_HOME/,
  );
  await buildSafariApp(mac);
  assert.equal(read(join(root.path, RELEASE, SAFARI_ARCHIVE)), "app signed by Dev, stapled");
});

Deno.test("a rejection by Apple, or a missing credential, stops the release", async () => {
  using root = scratchFolder();
  const mac = standIn(root.path, "Invalid");
  await assert.rejects(sign({ ...mac, env: {} }), /set SIGN_IDENTITY/);
  await sign(mac);
  await assert.rejects(notarize({ ...mac, env: {} }), /set NOTARY_PROFILE/);
  for (const step of [notarize, buildSafariApp]) {
    await assert.rejects(step(mac), { message: /is Invalid/, cause: "the reasons for 7" });
  }
  assert(!readdirSync(join(root.path, "dist")).includes(basename(RELEASE)));
});
