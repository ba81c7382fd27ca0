import { execFile } from "node:child_process";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { within } from "../../core/deadline.ts";
import { messageOf, ToolError } from "../../core/errors.ts";
import type { Call } from "../../core/tool.ts";
import { fetchedBuild } from "./fetched-build.ts";

const ADVICE = "Install Chrome, Chromium, Edge or Brave, or set NORACU_CHROMIUM to one.";
/** What is left of a call's time is kept for starting the browser. */
const PATIENCE_MS = 35_000;
const STALLED_AFTER_MS = 30_000;

let underWay: { done: Promise<string>; percent: number; progress: Call["progress"] } | undefined;

export function browserNotFound(): ToolError {
  return new ToolError(
    "browser_not_found",
    `there is no browser, and NORACU_DISABLE_AUTO_INSTALL forbids fetching one. ${ADVICE}`,
  );
}

/**
 * Fetches Playwright's Chromium into Playwright's cache. A download that outlasts the call goes on.
 * Playwright's own installer cannot be used: it forks the running executable, which is noracu itself.
 */
export function downloadBrowser({ progress, signal }: Pick<Call, "progress" | "signal">): Promise<string> {
  const download = underWay ??= { percent: 0, progress, done: install().finally(() => underWay = undefined) };
  download.progress = progress;
  return within(download.done, PATIENCE_MS, () => {
    throw new ToolError(
      "timeout",
      `Chromium is still being downloaded (${download.percent}%). Call again to go on waiting.`,
    );
  }, signal);
}

async function install(): Promise<string> {
  const { folder, inside, url } = fetchedBuild();
  const program = join(folder, inside);
  await Deno.mkdir(dirname(folder), { recursive: true });
  const scratch = await Deno.makeTempDir({ dir: dirname(folder), prefix: ".noracu-" });
  try {
    const [archive, unpacked] = [join(scratch, "chromium.zip"), join(scratch, "chromium")];
    await save(url, archive);
    await promisify(execFile)("unzip", ["-q", archive, "-d", unpacked]);
    await Deno.chmod(join(unpacked, inside), 0o755);
    // Without this file, Playwright's installer would fetch the build again.
    await Deno.writeTextFile(join(unpacked, "INSTALLATION_COMPLETE"), "");
    // Only a whole browser ever stands under the real name. If another server got there first, its copy serves.
    await Deno.rename(unpacked, folder).catch(() => Deno.stat(program));
    return program;
  } catch (cause) {
    throw new ToolError("browser_not_found", `there is no browser, and fetching Chromium failed. ${ADVICE}`, {
      details: [{ parts: [messageOf(cause)] }],
      cause,
    });
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
}

async function save(url: string, path: string): Promise<void> {
  const stall = new AbortController();
  const response = await within(
    fetch(url, { signal: stall.signal }),
    STALLED_AFTER_MS,
    () => void stall.abort(),
  );
  if (!response?.ok || !response.body) throw new Error(`${url} answered ${response?.status ?? "nothing"}`);
  const total = Number(response.headers.get("content-length"));
  let received = 0;
  let timer = setTimeout(() => stall.abort(), STALLED_AFTER_MS);
  const counting = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      clearTimeout(timer);
      timer = setTimeout(() => stall.abort(), STALLED_AFTER_MS);
      received += chunk.length;
      const percent = total ? Math.floor(20 * received / total) * 5 : 0;
      if (underWay && percent > underWay.percent) {
        underWay.progress(`downloading Chromium: ${underWay.percent = percent}%`);
      }
      controller.enqueue(chunk);
    },
  });
  await Deno.writeFile(path, response.body.pipeThrough(counting)).finally(() => clearTimeout(timer));
}
