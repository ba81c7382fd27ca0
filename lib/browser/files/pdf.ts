import { pathToFileURL } from "node:url";
import { assetPath } from "../../core/assets.ts";
import { type Line, type Passage, textLines } from "../../core/content.ts";
import { within } from "../../core/deadline.ts";
import { ToolError } from "../../core/errors.ts";
import { requireReadableSize } from "./limits.ts";
import type { Answer, Job, Pages } from "./pdf-worker.ts";

const LONGEST_JOB_MS = 20_000;
/** The thread holds the file, and so ends when nobody reads on. */
const IDLE_MS = 60_000;

export class DamagedPdf extends ToolError {
  constructor() {
    super("unreadable_file", "the PDF is damaged or cut short, so it cannot be read.");
  }
}

/** Gets a PDF's bytes, again whenever another has been read in between. */
export type PdfSource = () => Promise<Uint8Array>;

let thread: { worker: Worker; source?: PdfSource; idle?: ReturnType<typeof setTimeout> } | undefined;

export function isPdf(bytes: Uint8Array): boolean {
  return /^\s*%PDF-|%PDF-\d\.\d[\r\n]/.test(new TextDecoder().decode(bytes.subarray(0, 1_024)));
}

/** The text from page `from` on, each page under a line with its number. */
export async function readPdf(source: PdfSource, chars: number, from = 1): Promise<Passage> {
  const { count, texts } = await readPages(source, from, chars);
  if (from === 1 && texts.length === count && texts.every((text) => text === undefined)) {
    throw new DamagedPdf();
  }
  const lines = texts.flatMap((text, offset): Line[] => {
    const remark = text
      ? ""
      : text === ""
      ? ": no text. It is blank or scanned; a screenshot shows it"
      : ": damaged";
    return [
      { lead: `(page ${from + offset} of ${count}${remark})`, parts: [] },
      ...(text ? textLines(text) : []),
    ];
  });
  const next = from + texts.length;
  const pull = (chars: number) => readPdf(source, chars, next);
  return { lines, rest: next > count ? undefined : { about: `the rest, up to page ${count}`, pull } };
}

async function readPages(source: PdfSource, from: number, chars: number): Promise<Pages> {
  const current = thread ??= {
    worker: new Worker(pathToFileURL(assetPath("pdf/worker.js")), { type: "module" }),
  };
  const { port1, port2 } = new MessageChannel();
  const end = () => {
    current.worker.terminate();
    if (thread === current) thread = undefined;
  };
  clearTimeout(current.idle);
  try {
    const job: Job = { from, chars };
    if (current.source !== source) {
      job.open = { data: await source(), cMapFolder: assetPath("pdf/cmaps") };
      requireReadableSize(job.open.data.length);
    }
    current.source = undefined;
    const answering = new Promise<Answer>((resolve, reject) => {
      port1.onmessage = ({ data }) => resolve(data);
      current.worker.onerror = (event) => (event.preventDefault(), end(), reject(new Error(event.message)));
    });
    current.worker.postMessage(job, [port2]);
    const answer = await within(answering, LONGEST_JOB_MS, () => {
      end();
      throw new ToolError(
        "unreadable_file",
        `reading the PDF was given up after ${LONGEST_JOB_MS / 1000} s.`,
      );
    });
    if ("failure" in answer) {
      throw answer.failure === "damaged" ? new DamagedPdf() : new ToolError(
        "unreadable_file",
        "the PDF is encrypted and needs a password, so it cannot be read.",
      );
    }
    current.source = source;
    return answer;
  } finally {
    port1.close();
    Deno.unrefTimer(current.idle = setTimeout(end, IDLE_MS));
  }
}
