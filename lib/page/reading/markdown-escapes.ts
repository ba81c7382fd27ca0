// Keeps a page's text from passing for Markdown or HTML in a saved file.

/** An underscore inside a word is no markup, nor are brackets that nothing follows. */
const MARKUP =
  /[*`]|\](?=[([:])|\\(?=[^\p{L}\d\s])|<(?=[a-z/!?])|&(?=#?\w+;)|~(?=~)|(?<![\p{L}\d])_|_(?![\p{L}\d])/giu;
const BLOCK_START = /(?:^|\n) *(?:\d+(?=[.)]\s)|(?=[#>]|[=+-]+(?:\s|$)))/g;

/** `before` is what precedes the text in its line. */
export function escaped(text: string, before: string): string {
  const inner = text.replace(MARKUP, "\\$&");
  if (before === "]" && text[0] === "(") return `\\${inner}`;
  return inner.replace(BLOCK_START, (lead) => !before || lead.includes("\n") ? `${lead}\\` : lead);
}
