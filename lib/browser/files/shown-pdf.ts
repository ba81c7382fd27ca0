// Gets the file behind a document that the browser shows in its PDF viewer.
import { poll } from "../../core/deadline.ts";
import { ToolError } from "../../core/errors.ts";
import type { PageDocument } from "../document.ts";
import type { Body } from "../logs.ts";
import { LARGEST_FILE, requireReadableSize } from "./limits.ts";
import { isPdf } from "./pdf.ts";

/** How long the first response is waited for: before the address is tried again, and in all. */
const PATIENCE_MS = { first: 1_500, all: 30_000 };

/** The response that the browser kept comes first, since a statement's address often works only once. */
export async function bytesOfPdf(document: PageDocument): Promise<Uint8Array> {
  const { page, url } = document;
  await document.ask("check", []);
  const request = url.startsWith("http") ? page.state.logs.network.latestDocument(url) : undefined;
  const body = request?.received.body;
  const left = (ms: number) => request!.startedAt + ms - performance.now();
  const bytes = (body && await received(body, left(PATIENCE_MS.first))) ??
    // A second request must ask what the first one did.
    (!request || request.method === "GET" ? await fetchedAgain(document) : undefined) ??
    (body && await received(body, left(PATIENCE_MS.all))) ??
    // A blob may be gone by now, and then only the viewer has the file.
    await page.tab.pdfViewer?.file(url);
  if (bytes) return bytes;
  throw new ToolError(
    "unreadable_file",
    "this PDF is still loading, or the browser does not hand it over and its address no longer gives it. " +
      "browser_screenshot shows it.",
  );
}

/** Until it has the whole file, Chromium answers with the page that holds its viewer. No event tells when. */
function received(body: Body, timeoutMs: number): Promise<Uint8Array | null | undefined> {
  requireReadableSize(body.size);
  return poll(async () => {
    const bytes = await body.read().catch((error) => error instanceof ToolError ? null : undefined);
    // The extension's refusal is final.
    if (bytes === null) return null;
    return bytes && !/^<!doctype html/i.test(new TextDecoder().decode(bytes.subarray(0, 20)))
      ? bytes
      : undefined;
  }, { timeoutMs, everyMs: 50 });
}

async function fetchedAgain(document: PageDocument): Promise<Uint8Array | undefined> {
  const { size, base64 } = await document.ask("fetchOwnFile", LARGEST_FILE);
  requireReadableSize(size);
  const bytes = Uint8Array.fromBase64(base64);
  return isPdf(bytes) ? bytes : undefined;
}
