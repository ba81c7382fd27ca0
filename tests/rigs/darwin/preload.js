// Loaded ahead of the app, to make it and its dependencies take their macOS paths.
// Each answer first makes the real call, so that the permission set still has its say.
import { createRequire } from "node:module";
import process from "node:process";

const os = createRequire(import.meta.url)("node:os");
const arch = Deno.env.get("TEST_MAC_ARCH");
const [denoArch, model, release] = arch === "arm64"
  ? ["aarch64", "Apple M2", "25.1.0"]
  : ["x86_64", "Intel(R) Core(TM) i7-9750H CPU @ 2.60GHz", "23.6.0"];
const [{ osRelease }, { cpus }] = [Deno, os];

Deno.build = {
  ...Deno.build,
  os: "darwin",
  vendor: "apple",
  arch: denoArch,
  target: `${denoArch}-apple-darwin`,
};
Deno.osRelease = () => (osRelease(), release);
os.cpus = () => cpus().map((cpu) => ({ ...cpu, model }));
Object.defineProperties(process, { platform: { value: "darwin" }, arch: { value: arch } });
