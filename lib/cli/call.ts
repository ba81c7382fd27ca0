import { Buffer } from "node:buffer";
import { join } from "node:path";
import type { Image } from "../core/content.ts";
import { privateFolder } from "../policy/home.ts";
import { readSettings } from "../policy/settings.ts";
import { withDispatcher } from "./session.ts";
import { UsageError } from "./usage.ts";

export function call(words: string[]): Promise<number> {
  const calls = parseCalls(words);
  return withDispatcher(async (dispatcher) => {
    for (const { tool, args } of calls) {
      const { text, images, isError } = await dispatcher.call(tool, args);
      console.log("%s", [text, ...images.map((image) => `image: ${save(image)}`)].join("\n"));
      if (isError) return 1;
    }
    return 0;
  });
}

function parseCalls(words: string[]): { tool: string; args?: unknown }[] {
  const calls: { tool: string; args?: unknown }[] = [];
  for (const word of words) {
    const last = calls.at(-1);
    if (/^[a-z][\w-]*$/i.test(word)) calls.push({ tool: word });
    else if (!last || "args" in last) {
      throw new UsageError("each JSON object must follow the name of its tool");
    } else {
      try {
        last.args = JSON.parse(word);
      } catch {
        throw new UsageError(
          `the arguments of ${last.tool} are not JSON; write them like '{"url":"example.com"}'`,
        );
      }
    }
  }
  if (!calls.length) throw new UsageError("call needs the name of a tool");
  return calls;
}

/** A terminal cannot show an image, so it becomes a private file. */
function save({ base64, mimeType }: Image): string {
  const name = `${Date.now()}-${crypto.randomUUID().slice(0, 4)}.${mimeType.slice("image/".length)}`;
  const path = join(privateFolder(readSettings(), "screenshots"), name);
  Deno.writeFileSync(path, Buffer.from(base64, "base64"), { mode: 0o600 });
  return path;
}
