import { copyFileSync, cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { shellWord } from "../../../lib/core/shell-word.ts";
import { scratchFolder } from "../../cli/command.js";
import { CLOSED_BROWSER } from "../../support/browser.js";
import { NORACU, ROOT } from "../../support/client.js";

/** A program that runs the tests' Chromium, and first writes its own path to `$HOME/started`. */
export const BROWSER_PROGRAM = `#!/bin/sh
echo "$0" >"$HOME/started"
exec ${shellWord(CLOSED_BROWSER.NORACU_CHROMIUM)} "$@"`;

/** The staged app behind its real launcher, which takes this machine for a Mac with an empty home. */
export function simulatedMac(arch) {
  const scratch = scratchFolder();
  const home = join(scratch.path, "Users/a person");
  const write = (path, text) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: 0o755 });
  };
  const command = join(scratch.path, "bin/noracu");
  for (const folder of [home, dirname(command)]) mkdirSync(folder, { recursive: true });
  copyFileSync(NORACU, command);
  // Not a link to the whole app, which would then start its own copies through the plain launcher.
  const assets = `${ROOT}build/app/assets`;
  cpSync(dirname(assets), join(scratch.path, "app"), { recursive: true, filter: (path) => path !== assets });
  symlinkSync(assets, join(scratch.path, "app/assets"));
  const deno = [Deno.execPath(), "run", "--preload", `${import.meta.dirname}/preload.js`].map(shellWord).join(
    " ",
  );
  write(join(scratch.path, "deno"), `#!/bin/sh\nshift\nexec ${deno} "$@"`);

  return {
    home,
    write,
    /** For `connect`, or `noracu` of the command tests. */
    options: (env) => ({
      command,
      home: join(home, ".noracu"),
      env: {
        HOME: home,
        DENO_DIR: join(scratch.path, "cache"),
        TEST_MAC_ARCH: arch,
        TEST_CHROMIUM: CLOSED_BROWSER.TEST_CHROMIUM,
        // Playwright tells a Mac's browser by its user agent. Only on Linux does noracu mind being root.
        TEST_CHROMIUM_SWITCHES: "--user-agent=Macintosh --no-sandbox",
        NORACU_CHROMIUM: "",
        NORACU_DISABLE_AUTO_INSTALL: "1",
        PLAYWRIGHT_BROWSERS_PATH: "",
        ...env,
      },
    }),
    /** Puts a browser into ~/Applications, and returns its program. */
    installApp(name, version) {
      const contents = join(home, "Applications", `${name}.app/Contents`);
      write(join(contents, "MacOS", name), BROWSER_PROGRAM);
      write(
        join(contents, "Info.plist"),
        `<plist><dict>\n\t<key>CFBundleShortVersionString</key>\n\t<string>${version}</string>\n</dict></plist>`,
      );
      return join(contents, "MacOS", name);
    },
    [Symbol.dispose]: scratch[Symbol.dispose],
  };
}
