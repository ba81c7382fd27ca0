/**
 * Characters that show nothing yet can carry a message or reorder one: controls, direction overrides and
 * isolates, zero-width fillers, tag characters and the supplementary variation selectors. Joiners and
 * direction marks stay, because emoji, Persian and Hebrew need them.
 */
const INVISIBLE = new RegExp(
  String.raw`(\u{1F3F4}\u{E0067}\u{E0062}[\u{E0061}-\u{E007A}]{3}\u{E007F})` +
    String
      .raw`|[\0-\x08\x0E-\x1F\x7F-\x84\x86-\x9F\xAD\u180E\u200B\u202A-\u202E\u2060-\u206F\uFEFF\uFFF9-\uFFFB]` +
    String.raw`|[\u{E0000}-\u{E0FFF}]|(?<=[\u200C-\u200F\uFE00-\uFE0F]{2})[\u200C-\u200F\uFE00-\uFE0F]`,
  "gu",
);
const LINE_BREAK = /\r\n|[\n\v\f\r\x85\u2028\u2029]/g;
const PLAIN_ASCII = /^[ -~]*$/;

/** Looks like an index or the fence. Backslashes before it are doubled so that they cannot undo the escape. */
const IMPOSTOR = /(?<!\\)(\\*)(\[(?=\s*\p{Nd}+\s*\])|<(?=\s*\/?\s*untrusted))/giu;
const STATUS_START =
  /^(\s*)(?=[-+~] |delivered_|not_delivered|unknown retry|more:|cut:|download(?: requested| started| failed)?:|saved:|dialog:|step \d+ \w+_|[a-z]+(_[a-z]+)+: |(?:stopped|timeout|occluded|cancelled): )/;

/** Well-formed text without what a person could not see. The flags of England, Scotland and Wales survive. */
export function visibleText(text: string): string {
  return PLAIN_ASCII.test(text) ? text : text.toWellFormed().replace(INVISIBLE, "$1");
}

/** Tag characters spell out a message that only a model can see. Nothing else is taken out of exact text. */
export function withoutTags(text: string): string {
  return text.toWellFormed().replace(
    INVISIBLE,
    (found, flag) => flag ?? (/[\u{E0000}-\u{E007F}]/u.test(found) ? "" : found),
  );
}

/** Text that stays on one line and cannot pass for an element or the fence. */
export function escapeText(text: string): string {
  return text.replace(IMPOSTOR, "$1$1\\$2").replace(LINE_BREAK, "\\n");
}

/** For text at the start of a line, where it could also pass for a status or a change. */
export function escapeLineStart(text: string): string {
  return text.replace(STATUS_START, "$1\\");
}

export function quote(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replace(IMPOSTOR, "$1\\$2").replace(LINE_BREAK, "\\n")}"`;
}
