// Installs Debian's Chromium unless the machine has a browser. Elsewhere noracu fetches one on first use.
import { findBrowser } from "../lib/browser/chromium/locate.ts";

if (!findBrowser({ chromium: Deno.env.get("NORACU_CHROMIUM") || undefined })) {
  Deno.exit((await new Deno.Command("scripts/apt-install.sh", { args: ["chromium"] }).spawn().status).code);
}
