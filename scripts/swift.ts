import { run } from "./shell.ts";

const SOURCES = "swift-helpers/helper";
/** ScreenCaptureKit takes single screenshots from macOS 14 on. */
const OLDEST_MACOS = "14.0";

/** Only a Mac has the SDK. A build made elsewhere has no helper, and its Mac tools say so. */
export async function swiftHelper(destination: string): Promise<void> {
  if (Deno.build.os !== "darwin") return;
  const files = [...Deno.readDirSync(SOURCES)].filter(({ name }) => name.endsWith(".swift"))
    .map(({ name }) => `${SOURCES}/${name}`).sort();
  const target = `${Deno.build.arch === "aarch64" ? "arm64" : "x86_64"}-apple-macos${OLDEST_MACOS}`;
  const options = ["-O", "-swift-version", "5", "-module-name", "NoracuHelper", "-target", target];
  await run("xcrun", ["swiftc", ...options, "-o", destination, ...files]);
}
