import { Buffer } from "node:buffer";
import { join } from "node:path";
import type { Image } from "../core/content.ts";
import { homeUnusable, privateFolder } from "../policy/home.ts";
import type { Settings } from "../policy/settings.ts";
import type { Dispatcher } from "../server/dispatcher.ts";

export interface ToolCall {
  tool: string;
  args?: unknown;
}

interface Shell {
  dispatcher: Dispatcher;
  settings: Settings;
  print(text: string): void | Promise<void>;
  signal?: AbortSignal;
}

/** Runs the calls of one command line until one fails. Resolves to the exit code. */
export async function runCalls(
  calls: ToolCall[],
  { dispatcher, settings, print, signal }: Shell,
): Promise<number> {
  for (const { tool, args } of calls) {
    const { text, images, isError } = await dispatcher.call(tool, args, { signal });
    await print(text);
    if (!await printImages(images, { settings, print }) || isError) return 1;
  }
  return 0;
}

/** Resolves to whether all could be written. */
export async function printImages(
  images: Image[],
  { settings, print }: Pick<Shell, "settings" | "print">,
): Promise<boolean> {
  try {
    for (const image of images) await print(`image: ${save(image, settings)}`);
    return true;
  } catch (error) {
    const { code, message } = homeUnusable(settings.home, error, "the picture cannot be written there");
    await print(`${code}: ${message}`);
    return false;
  }
}

/** A terminal cannot show an image, so it becomes a private file. */
function save({ base64, mimeType }: Image, settings: Settings): string {
  const name = `${Date.now()}-${crypto.randomUUID().slice(0, 4)}.${mimeType.slice("image/".length)}`;
  const path = join(privateFolder(settings, "screenshots"), name);
  Deno.writeFileSync(path, Buffer.from(base64, "base64"), { mode: 0o600 });
  return path;
}
