// Reads a page or one element, with the PDFs that it shows.
import { joinPassages, type Passage, textLines } from "../core/content.ts";
import { ToolError } from "../core/errors.ts";
import type { Result } from "../core/tool.ts";
import type { FieldText } from "../page/editors/text.ts";
import { PDF_TYPE } from "../page/protocol.ts";
import type { ReadFormat } from "../page/reading/snapshot.ts";
import { withoutTags } from "../view/escape.ts";
import type { ElementRef, FrameReader, PageDocument } from "./document.ts";
import { DamagedPdf, readPdf } from "./files/pdf.ts";
import { bytesOfPdf } from "./files/shown-pdf.ts";
import type { Page } from "./page.ts";
import { terminalRows } from "./terminals.ts";
import { remarkOn } from "./views.ts";

export function readPage(
  page: Page,
  root: ElementRef | undefined,
  format: ReadFormat,
  chars: number,
  isForFile = false,
): Promise<Result & { content: Passage }> {
  const readIn = (document: PageDocument, handle: number | undefined, chars: number) =>
    Promise.all([document.ask("about"), document.ask("readPage", format, handle, chars, isForFile)]);
  return page.read(async (main) => {
    const document = root?.document ?? main;
    const terminal = await terminalRows(page, document, root?.handle);
    const field = !terminal && root && format !== "html" &&
      await document.ask("readField", root.handle, format === "markdown");
    if (field) return exactText(page, field);
    const [{ contentType }, chunk] = await readIn(document, root?.handle, chars);
    if (contentType === PDF_TYPE) return { content: await pdfIn(document, chars) };

    // A frame has little time to answer, so PDFs are read after the page.
    const pdfs: PageDocument[] = [];
    const readFrame: FrameReader = async (frame, chars) => {
      const [{ contentType }, chunk] = await readIn(frame, undefined, chars);
      if (contentType !== PDF_TYPE) return chunk;
      return { lines: [{ lead: `(PDF ${pdfs.push(frame)}: its text follows the page's)`, parts: [] }] };
    };
    readFrame.isUnindented = isForFile && format === "markdown";
    const content = await withPdfs(await document.passage(chunk, readFrame, chars), pdfs, chars);
    if (!terminal) return { events: remarkOn(contentType), content };
    const lines = [{ lead: "(terminal)", parts: [] }, ...terminal.rows.map((row) => ({ parts: [row] }))];
    return { notes: [terminal.note], content: joinPassages([{ lines }, content]) };
  });
}

function exactText(page: Page, { text, isDrawn, hasObjects }: FieldText): Result & { content: Passage } {
  // A secret may span lines, which a reply redacts one at a time.
  const shown = page.services.secrets.redact(text);
  page.hasRedactedValue ||= shown !== text;
  const isCensored = shown !== text || withoutTags(text) !== text;
  const notes = [
    isDrawn ? "the text as it is drawn, which may not be all" : "the exact value",
    ...isCensored
      ? ["secrets or hidden characters are left out: change it with browser_edit, and do not fill it back"]
      : [],
    ...hasObjects ? ["pictures or marks are left out; a revision that is filled back keeps them"] : [],
  ];
  return { notes, content: { lines: shown.split("\n").map((line) => ({ isExact: true, parts: [line] })) } };
}

function pdfIn(document: PageDocument, chars: number): Promise<Passage> {
  const { page, url } = document;
  return readPdf(() => page.readOn(() => bytesOfPdf(document)), chars).catch(async (error) => {
    // The browser's viewer forgives faults that PDF.js does not.
    const text = error instanceof DamagedPdf && await page.tab.pdfViewer?.text(url);
    if (!text) throw error;
    return {
      lines: [
        { lead: "(the PDF is damaged; this is what the browser shows of it)", parts: [] },
        ...textLines(text),
      ],
    };
  });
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
