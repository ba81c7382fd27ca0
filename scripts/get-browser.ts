// Installs Debian's Chromium unless the machine has a browser that noracu can drive.
import { run } from "./shell.ts";

await run("sh", ["scripts/apt-install.sh", "chromium"]);
