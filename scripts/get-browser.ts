// Installs Debian's Chromium unless the machine has a browser. Elsewhere noracu fetches one on first use.
import { findBrowser } from "../lib/browser/chromium/locate.ts";
import { run } from "./shell.ts";

if (!findBrowser({ chromium: Deno.env.get("NORACU_CHROMIUM") || undefined })) {
  await run("sh", ["scripts/apt-install.sh", "chromium"]);
}
