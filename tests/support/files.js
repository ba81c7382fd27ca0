/** A PDF with one line of text a page; an empty text gives a page without any. Readers rebuild its missing index. */
export function pdfOf(texts, { catalog = "", trailer = "", page = "" } = {}) {
  const font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
  const objects = [
    `<</Type/Catalog/Pages 2 0 R${catalog}>>`,
    `<</Type/Pages/Count ${texts.length}/Kids[${texts.map((_, at) => `${3 + 2 * at} 0 R`).join(" ")}]>>`,
    ...texts.flatMap((text, at) => {
      const content = text && `BT /F 12 Tf 40 700 Td (${text}) Tj ET`;
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources${font}/Contents ${
          4 + 2 * at
        } 0 R${page}>>`,
        `<</Length ${content.length}>>stream\n${content}\nendstream`,
      ];
    }),
  ];
  const body = objects.map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`).join("");
  return `%PDF-1.4\n${body}trailer<</Root 1 0 R${trailer}>>\n%%EOF`;
}

export function pdfResponse(body, headers = {}) {
  return new Response(body, {
    headers: { "content-type": "application/pdf", "cache-control": "no-store", ...headers },
  });
}

/** The path that a reply of `browser_save` names. */
export function savedPath(reply) {
  return /^saved: (.*)$/m.exec(reply.has(/^saved: /m).text)[1];
}

export async function savedText(noracu, args) {
  return Deno.readTextFile(savedPath(await noracu.ok("browser_save", args)));
}
