// Reads a page or one element, with the PDFs that it shows.
import { joinPassages, type Passage } from "../core/content.ts";
import { ToolError } from "../core/errors.ts";
import type { Result } from "../core/tool.ts";
import { PDF_TYPE } from "../page/protocol.ts";
import type { ReadFormat } from "../page/reading/snapshot.ts";
import type { ElementRef, FrameReader, PageDocument } from "./document.ts";
import { readPdf } from "./files/pdf.ts";
import { bytesOfPdf } from "./files/shown-pdf.ts";
import type { Page } from "./page.ts";
import { remarkOn } from "./views.ts";

export function readPage(
  page: Page,
  root: ElementRef | undefined,
  format: ReadFormat,
  chars: number,
): Promise<Result & { content: Passage }> {
  const readIn = (document: PageDocument, handle: number | undefined, chars: number) =>
    Promise.all([document.ask("about"), document.ask("readPage", format, handle, chars)]);
  return page.read(async (main) => {
    const document = root?.document ?? main;
    const [{ contentType }, chunk] = await readIn(document, root?.handle, chars);
    if (contentType === PDF_TYPE) return { content: await pdfIn(document, chars) };

    // A frame has little time to answer, so PDFs are read after the page.
    const pdfs: PageDocument[] = [];
    const readFrame: FrameReader = async (frame, chars) => {
      const [{ contentType }, chunk] = await readIn(frame, undefined, chars);
      if (contentType !== PDF_TYPE) return chunk;
      return { lines: [{ lead: `(PDF ${pdfs.push(frame)}: its text follows the page's)`, parts: [] }] };
    };
    const content = await withPdfs(await document.passage(chunk, readFrame, chars), pdfs, chars);
    return { events: remarkOn(contentType), content };
  });
}

function pdfIn(document: PageDocument, chars: number): Promise<Passage> {
  return readPdf(() => document.page.readOn(() => bytesOfPdf(document)), chars);
}

/** `pdfs` grows as the passage is read. `done` of them are behind it. */
async function withPdfs(
  { lines, rest }: Passage,
  pdfs: PageDocument[],
  chars: number,
  done = 0,
): Promise<Passage> {
  if (rest) {
    const pull = async (chars: number) => withPdfs(await rest.pull(chars), pdfs, chars, done);
    return { lines, rest: { about: rest.about, pull } };
  }
  const next = pdfs[done];
  if (!next) return { lines };
  const text = await pdfIn(next, chars).catch((error) => {
    if (!(error instanceof ToolError)) throw error;
    return { lines: [{ lead: `(${error.message})`, parts: [] }] };
  });
  const heading = { lead: `(PDF ${done + 1})`, parts: [] };
  return withPdfs(joinPassages([{ lines: [...lines, heading] }, text]), pdfs, chars, done + 1);
}
