import { ToolError } from "../../core/errors.ts";
import type { Call } from "../../core/tool.ts";
import { REDACTED, type Span } from "../../policy/redaction.ts";
import { type ElementRef, leniently, type PageDocument } from "../document.ts";
import { readPdf } from "../files/pdf.ts";
import type { Page } from "../page.ts";
import { allLines, PART_CHARS } from "./prose.ts";

const LONGEST_PRINT_MS = 35_000;

/** A PDF keeps the text under a mask, so secrets are taken out of the page while it is printed. */
export async function printed(page: Page, root: ElementRef | undefined, call: Call): Promise<Uint8Array> {
  await page.collectSecrets();
  const main = await page.document();
  const touched = new Set<PageDocument>();
  let bytes;
  try {
    for (const { document, handle } of root ? [root, ...root.document.owners] : []) {
      touched.add(document);
      await document.ask("printOnly", handle);
    }
    await withholdSecrets(main, touched);
    bytes = await page.watch(page.tab.print(), true, LONGEST_PRINT_MS);
    // A document that arrived meanwhile kept its secrets.
    await main.ask("check", []);
  } finally {
    await Promise.all([...touched].map((document) => leniently(document.ask("restoreAfterPrint"))));
  }
  await requireNoSecret(page, bytes, call);
  return bytes;
}

/** A frame that does not confirm is left out. */
async function withholdSecrets(document: PageDocument, touched: Set<PageDocument>): Promise<true> {
  touched.add(document);
  const { text, frames } = await document.ask("printedText");
  // Without their names, which mean nothing outside this server.
  const spans = document.page.services.secrets.spansIn(text).map(([start, end]): Span => [start, end]);
  await document.ask("withholdFromPrint", spans);
  await Promise.all(frames.map(async (handle) => {
    const inside = document.inside(handle).then((inner) => inner && withholdSecrets(inner, touched));
    if (!await leniently(inside, frames.length)) await document.ask("hideFromPrint", handle);
  }));
  return true;
}

/** A page can add text as it is printed, by a style or a script. */
async function requireNoSecret(
  { services: { secrets } }: Page,
  bytes: Uint8Array,
  call: Call,
): Promise<void> {
  const lines = await allLines(await readPdf(() => Promise.resolve(bytes), PART_CHARS), call.signal);
  // A line may end in the middle of the word that stands for a secret.
  const holdsSecret = (text: string) =>
    secrets.spansIn(text).some((span) =>
      !REDACTED.startsWith(text.slice(span[0], span[1]).slice(0, REDACTED.length))
    );
  if (lines.some(({ parts }) => holdsSecret(parts.join(" ")))) {
    throw new ToolError(
      "save_failed",
      "the page prints a secret that cannot be taken out. Save it as markdown or png.",
    );
  }
}
