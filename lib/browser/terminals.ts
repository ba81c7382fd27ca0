// Reads terminals that are drawn on a canvas, where only pixels exist.
import type { Services } from "../loop/services.ts";
import type { ScreenReader } from "../ocr/reader.ts";
import { inRows } from "../ocr/readings.ts";
import type { PageDocument } from "./document.ts";
import type { Page } from "./page.ts";
import { wholePicture } from "./screenshot.ts";

export const BY_OCR =
  "a terminal was read from its pixels by OCR, which may misread and sees only its screen";

const readers = new WeakMap<Services, Promise<ScreenReader>>();

/** The rows of each such terminal in the document, or in or around `root`. Undefined if there is none. */
export async function terminalRows(
  page: Page,
  document: PageDocument,
  root?: number,
): Promise<string[] | undefined> {
  const handles = await document.ask("paintedTerminals", root);
  if (!handles.length) return undefined;
  const rows: string[] = [];
  for (const handle of handles) {
    const [reader, { data }] = await Promise.all([
      readerOf(page.services),
      wholePicture(page, { document, handle }),
    ]);
    rows.push(...inRows(await reader.read(data)).map((row) => row.map(({ text }) => text).join(" ")));
  }
  return page.services.secrets.redact(rows.join("\n")).split("\n");
}

function readerOf(services: Services): Promise<ScreenReader> {
  if (!readers.has(services)) {
    readers.set(
      services,
      import("../ocr/reader.ts").then(({ ScreenReader }) => new ScreenReader(services.settings.ocrModel)),
    );
  }
  return readers.get(services)!;
}

export async function closeTerminalReader(services: Services): Promise<void> {
  await (await readers.get(services))?.close();
}
