// A server's token stands in a file named after its port, for as long as it listens.
import { join } from "node:path";
import { attempt } from "../../core/attempt.ts";
import { isAlive } from "../../core/processes.ts";
import { Token } from "../../extension/protocol.ts";
import { privateFolder } from "../../policy/home.ts";
import type { Settings } from "../../policy/settings.ts";

export type Home = Pick<Settings, "home">;

export function tokenFolder({ home }: Home): string {
  return join(home, "tokens");
}

/** Returns the way to take it back, which also runs when the process exits. */
export function publishToken(settings: Home, { port, ...content }: Token): () => void {
  const folder = privateFolder(settings, "tokens");
  liveTokens(settings);
  const [draft, path] = [join(folder, `.${port}-${content.pid}`), join(folder, String(port))];
  // A reader never sees half a file, and a link that stands in its place is replaced, not followed.
  remove(draft);
  Deno.writeTextFileSync(draft, JSON.stringify(content), { mode: 0o600, createNew: true });
  Deno.renameSync(draft, path);
  const withdraw = () => {
    removeEventListener("unload", withdraw);
    remove(path);
  };
  addEventListener("unload", withdraw);
  return withdraw;
}

/** The tokens of running servers. The files of any others are removed. */
export function liveTokens(settings: Home): Token[] {
  return tokenFiles(settings).flatMap(({ path, token }) => token ?? (remove(path), []));
}

/** Each file, with its token unless that is stale: left by a dead process, damaged, or readable by others. */
export function tokenFiles(settings: Home): { path: string; token?: Token }[] {
  const folder = tokenFolder(settings);
  return (attempt(() => [...Deno.readDirSync(folder)]) ?? []).filter(({ name }) => /^\d+$/.test(name))
    .map(({ name }) => {
      const path = join(folder, name);
      const token = attempt(() => {
        const { isFile, mode, size } = Deno.lstatSync(path);
        if (!isFile || size > 1_000 || (mode! & 0o077)) return undefined;
        return Token.parse({ ...JSON.parse(Deno.readTextFileSync(path)), port: Number(name) });
      });
      return { path, token: token && isAlive(token.pid) ? token : undefined };
    });
}

function remove(path: string): void {
  attempt(() => Deno.removeSync(path));
}
