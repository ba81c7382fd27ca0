// The chain from noracu to the extension, link by link. Nothing here changes a file or starts a program.
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt } from "../../core/attempt.ts";
import { type Check, ok, problem, warning } from "../../core/checks.ts";
import { shellWord } from "../../core/shell-word.ts";
import { CHROME_ORIGIN, type UserBrowser } from "../../extension/identity.ts";
import type { Settings } from "../../policy/settings.ts";
import { safariRecord } from "./safari-app.ts";
import { extensionFiles, extensionFolder, hostCommand, hostManifests, hostScript } from "./set-up.ts";
import { tokenFiles, tokenFolder } from "./tokens.ts";

/** The extension is optional, so a browser for which it was never set up is no problem. */
export function checkExtension(settings: Settings): Check[] {
  const hasChrome = existsSync(extensionFolder(settings, "chrome"));
  const hasSafari = existsSync(extensionFolder(settings, "safari")) || existsSync(safariRecord(settings).app);
  if (!hasChrome && !hasSafari) {
    return [
      ok(
        "extension",
        "not set up; `noracu extension install <chrome|safari>` lets an agent use your own browser",
      ),
    ];
  }
  return [
    ...(hasChrome ? [checkFiles("chrome", extensionFolder(settings, "chrome")), checkHost(settings)] : []),
    ...(hasSafari ? checkSafari(settings) : []),
    checkTokens(settings),
  ];
}

function reinstall(browser: UserBrowser): string {
  return `Run \`noracu extension install ${browser}\`, then restart the browser.`;
}

function checkFiles(browser: UserBrowser, folder: string): Check {
  const name = `${browser}_extension`;
  const isCurrent = extensionFiles(browser).entries()
    .every(([file, bytes]) =>
      attempt(() => Buffer.from(bytes).equals(Deno.readFileSync(join(folder, file))))
    );
  return isCurrent
    ? ok(name, folder)
    : problem(name, `${folder} does not hold this version's extension`, reinstall(browser));
}

function checkHost(settings: Settings): Check {
  const name = "chrome_host";
  const broken = (detail: string) => problem(name, detail, reinstall("chrome"));
  const script = hostScript(settings);
  const wrong = hostManifests().find((file) => {
    const { path, allowed_origins: origins } = attempt(() => JSON.parse(Deno.readTextFileSync(file))) ?? {};
    return path !== script || String(origins) !== `${CHROME_ORIGIN}/`;
  });
  if (wrong) return broken(`${wrong} is missing, or belongs to another NORACU_HOME`);
  const runs = (path = "") => attempt(() => Deno.statSync(path).mode! & 0o100);
  if (!runs(script)) return broken(`${script} is missing or cannot be run`);
  const command = hostCommand(settings);
  return runs(command)
    ? ok(name, `Chrome starts ${command}`)
    : broken(`Chrome's host starts ${command}, which has gone`);
}

function checkSafari(settings: Settings): Check[] {
  const { app, granted } = safariRecord(settings);
  const [given, fix] = [tokenFolder(settings), reinstall("safari")];
  const real = resolved(given);
  const how = real === given ? "the tokens are in" : `a link moves ${given} to`;
  const lists = settings.allowHosts || settings.denyHosts.length;
  return [
    checkFiles("safari", join(app, "Contents/PlugIns/noracu Extension.appex/Contents/Resources")),
    real === granted
      ? ok("token_path", `Safari may read ${granted}`)
      : warning("token_path", `${how} ${real}, but Safari may read only ${granted}`, fix),
    ...(!lists ? [] : [
      warning(
        "safari_host_lists",
        "Safari cannot enforce NORACU_ALLOW_HOSTS or NORACU_DENY_HOSTS, so launching it is refused",
        "Use Chrome or noracu's own Chromium, or unset the list.",
      ),
    ]),
  ];
}

function checkTokens(settings: Settings): Check {
  const [name, folder] = ["tokens", tokenFolder(settings)];
  if ((attempt(() => Deno.statSync(folder).mode) ?? 0) & 0o077) {
    return warning(name, `other users can enter ${folder}`, `Run \`chmod 700 ${shellWord(folder)}\`.`);
  }
  const files = tokenFiles(settings);
  const stale = files.filter(({ token }) => !token).length;
  return ok(
    name,
    `${files.length - stale} listening${stale ? `; ${stale} stale, which the next launch removes` : ""}`,
  );
}

/** Follows links as far as the path exists. */
function resolved(path: string): string {
  return attempt(() => Deno.realPathSync(path)) ?? join(resolved(dirname(path)), basename(path));
}
