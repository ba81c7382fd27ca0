import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { poll } from "../../core/deadline.ts";
import { isAlive } from "../../core/processes.ts";
import { privateFolder } from "../../policy/home.ts";
import type { Settings } from "../../policy/settings.ts";

export interface Profile {
  folder: string;
  /** For unfinished downloads and Playwright's own files. */
  scratch: string;
  /** Whether the persistent profile was wanted but taken. */
  isStandIn: boolean;
  release(): Promise<void>;
}

/** What has no command-line switch: lookups after a failed load, prefetching, and offers to keep secrets. */
const PREFERENCES = {
  alternate_error_pages: { enabled: false },
  net: { network_prediction_options: 2 },
  search: { suggest_enabled: false },
  credentials_enable_service: false,
  autofill: { profile_enabled: false, credit_card_enabled: false },
};

/** Locks are held through the kernel, so that one dies with its server and none can go stale. */
export async function claimProfile(settings: Settings, isTemporary: boolean): Promise<Profile> {
  const temporaries = privateFolder(settings, "temporary-profiles");
  await sweep(temporaries);
  const name = crypto.randomUUID();
  const scratchLock = tryLock(join(temporaries, `${name}.lock`))!;
  const scratch = privateFolder(settings, "temporary-profiles", name);

  const persistent = join(settings.home, "browser-profile");
  const lock = isTemporary ? undefined : tryLock(`${persistent}.lock`);
  const isFree = lock !== undefined && await clearBrowserLock(privateFolder(settings, basename(persistent)));
  const folder = isFree ? persistent : join(scratch, "profile");
  await seedPreferences(folder);
  return {
    folder,
    scratch,
    isStandIn: !isTemporary && !isFree,
    async release() {
      lock?.close();
      await removeTemporary(scratch);
      scratchLock.close();
    },
  };
}

async function seedPreferences(profile: string): Promise<void> {
  const path = join(profile, "Default", "Preferences");
  if (existsSync(path)) return;
  await Deno.mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await Deno.writeTextFile(path, JSON.stringify(PREFERENCES));
}

function tryLock(path: string): Deno.FsFile | undefined {
  const file = Deno.openSync(path, { write: true, create: true, mode: 0o600 });
  if (file.tryLockSync(true)) return file;
  file.close();
}

/** Removes what killed servers have left. */
async function sweep(temporaries: string): Promise<void> {
  for (const { name } of Deno.readDirSync(temporaries)) {
    // Not `using`: the minifier drops the disposal of a variable that is read only once.
    const lock = name.endsWith(".lock") ? undefined : tryLock(join(temporaries, `${name}.lock`));
    if (lock) await removeTemporary(join(temporaries, name)).finally(() => lock.close());
  }
}

async function removeTemporary(folder: string): Promise<void> {
  // The lock goes first: if the server ends midway, a folder is swept later, but a lock alone is not.
  await rm(`${folder}.lock`, { force: true });
  // Chromium's helpers can still be writing for a moment after it has gone.
  await rm(folder, { recursive: true, force: true, maxRetries: 5 });
}

/** Chromium's own lock outlives a crash or a change of host name. False if a live browser holds it. */
async function clearBrowserLock(profile: string): Promise<boolean> {
  const isHeld = async () => {
    const owner = await Deno.readLink(join(profile, "SingletonLock")).catch(() => "");
    const socket = await Deno.readLink(join(profile, "SingletonSocket")).catch(() => "");
    return isAlive(Number(owner.split("-").at(-1))) && socket !== "" && existsSync(socket);
  };
  if (!await poll(async () => !await isHeld() || undefined, { timeoutMs: 2_000, everyMs: 50 })) return false;
  await Promise.all(
    ["Lock", "Socket", "Cookie"].map((kind) => rm(join(profile, `Singleton${kind}`), { force: true })),
  );
  return true;
}
