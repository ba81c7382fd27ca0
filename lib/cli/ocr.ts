import { OcrError, ScreenReader } from "../ocr/reader.ts";
import { inRows } from "../ocr/readings.ts";
import { readSettings } from "../policy/settings.ts";
import { UsageError } from "./usage.ts";

/** 50 megapixels at 16 bits a channel, uncompressed. */
const MOST_BYTES = 420_000_000;

export async function ocr(words: string[]): Promise<number> {
  const [path, ...extra] = words.filter((word) => word !== "--json");
  if (!path || extra.length || path.startsWith("--")) {
    throw new UsageError("write noracu ocr <image> [--json]");
  }
  const reader = new ScreenReader(readSettings().ocrModel);
  try {
    const readings = await reader.read(await contentsOf(path));
    if (words.includes("--json")) console.log("%s", JSON.stringify(readings));
    else for (const row of inRows(readings)) console.log("%s", row.map(({ text }) => text).join("\t"));
    if (!readings.length) console.error("noracu: no text was found");
    return 0;
  } catch (error) {
    throw error instanceof OcrError ? new UsageError(`cannot read ${path}: ${error.message}`) : error;
  } finally {
    await reader.close();
  }
}

async function contentsOf(path: string): Promise<Uint8Array> {
  const refuse = (error: Error) => {
    throw new OcrError(error instanceof Deno.errors.NotFound ? "there is no such file" : error.message);
  };
  const { isFile, size } = await Deno.stat(path).catch(refuse);
  if (!isFile) throw new OcrError("it is not a file");
  if (size > MOST_BYTES) throw new OcrError(`it is over ${MOST_BYTES / 1e6} MB`);
  return Deno.readFile(path).catch(refuse);
}
