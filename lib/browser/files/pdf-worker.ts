// Reads a PDF's text with PDF.js, in a thread that can be ended. PDF.js runs no script without its viewer's sandbox.
import type { PDFDocumentProxy, PDFPageProxy } from "pdfjs-dist";
import { joinRuns } from "./pdf-text.ts";

export interface Job {
  /** Opens another file. */
  open?: { data: Uint8Array; cMapFolder: string };
  /** Whole pages are read from this one on, until they hold `chars` characters. */
  from: number;
  chars: number;
}

export interface Pages {
  count: number;
  /** Undefined for a page that is damaged. */
  texts: (string | undefined)[];
}

export type Answer = Pages | { failure: "encrypted" | "damaged" };

/** The line that heads a page counts too, or a scan would be read to its end. */
const HEADING_CHARS = 60;

// The server's stdout carries the protocol.
console.log = console.info = console.warn = () => {};
// PDF.js would take Deno for Node, and load a native canvas. Its own worker's code runs in this thread.
Reflect.deleteProperty(globalThis, "process");
// @ts-ignore: the second file has no types.
const loading = Promise.all([import("pdfjs-dist"), import("pdfjs-dist/build/pdf.worker.mjs")]);

let pdf: PDFDocumentProxy;

async function open({ data, cMapFolder }: NonNullable<Job["open"]>): Promise<void> {
  const [{ getDocument }] = await loading;
  await pdf?.loadingTask.destroy();
  pdf = await getDocument({
    data,
    verbosity: 0,
    disableFontFace: true,
    useWorkerFetch: false,
    // Chinese, Japanese and Korean text needs these tables. Nothing else is supplied, and nothing is fetched.
    BinaryDataFactory: class {
      fetch({ kind, filename }: { kind: string; filename: string }) {
        const isTable = kind === "cMapUrl" && /^[\w-]+\.bcmap$/.test(filename);
        return isTable
          ? Deno.readFile(`${cMapFolder}/${filename}`)
          : Promise.reject(new Error("not supplied"));
      }
    },
  }).promise;
}

async function textOf(page: PDFPageProxy): Promise<string> {
  const [{ items }, annotations, tree] = await Promise.all([
    page.getTextContent({ includeMarkedContent: true }),
    page.getAnnotations(),
    page.getStructTree().catch(() => null),
  ]);
  page.cleanup();
  const text = joinRuns(items, tree);
  // What was entered in a form is not part of the page's text.
  const filled = annotations.filter((field) => field.fieldValue?.length && !field.hidden && !field.password)
    .map((
      field,
    ) => `${field.alternativeText || field.fieldName}: ${field.fieldValue}`);
  return [text, ...new Set(filled)].join("\n").trim();
}

async function answer(job: Job): Promise<Answer> {
  try {
    if (job.open) await open(job.open);
  } catch (error) {
    if (!/Exception$/.test((error as Error).name)) throw error;
    return { failure: (error as Error).name === "PasswordException" ? "encrypted" : "damaged" };
  }
  const texts = [];
  for (let number = job.from, size = 0; number <= pdf.numPages && size < job.chars; number++) {
    const text = await pdf.getPage(number).then(textOf).catch(() => undefined);
    texts.push(text);
    size += HEADING_CHARS + (text?.length ?? 0);
  }
  return { count: pdf.numPages, texts };
}

// PDF.js talks on the thread's own port as it loads, so answers have theirs.
globalThis.addEventListener(
  "message",
  async ({ data, ports: [port] }) => port?.postMessage(await answer(data)),
);
