import { Buffer } from "node:buffer";
import { attempt } from "../core/attempt.ts";

export const LONGEST_LINE = 10 * 1024 * 1024;
const LONGEST_OUTLINE = 4_096;
const [NEWLINE, QUOTE, BACKSLASH] = Buffer.from('\n"\\');
const OPENERS = [...Buffer.from("{[")];
const CLOSERS = [...Buffer.from("}]")];

/** What is known of a line that was too long: the top level of its JSON, with every object and array emptied. */
export interface LongLine {
  outline: unknown;
}

/** Splits bytes into lines, each with its newline. Memory stays within `longest`, whatever the length of a line. */
export async function* boundedLines(
  chunks: AsyncIterable<Uint8Array>,
  longest = LONGEST_LINE,
): AsyncIterable<Uint8Array | LongLine> {
  let pieces: Uint8Array[] = [];
  let length = 0;
  let outline = new Outline();
  for await (let chunk of chunks) {
    while (chunk.length) {
      const end = chunk.indexOf(NEWLINE!) + 1;
      const piece = end ? chunk.subarray(0, end) : chunk;
      chunk = chunk.subarray(piece.length);
      pieces.push(piece);
      length += piece.length - (end ? 1 : 0);
      if (length > longest) { for (const held of pieces.splice(0)) outline.add(held); }
      if (!end) continue;
      yield length > longest ? { outline: outline.parse() } : Buffer.concat(pieces);
      [pieces, length, outline] = [[], 0, new Outline()];
    }
  }
}

/** Reads JSON in passing and keeps its top level. A refusal needs the request's id, which may come last. */
class Outline {
  #kept: number[] = [];
  #depth = 0;
  #isInString = false;
  #isEscaped = false;

  add(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length && this.#kept.length < LONGEST_OUTLINE; at++) {
      const byte = bytes[at]!;
      const before = this.#depth;
      if (this.#isEscaped) this.#isEscaped = false;
      else if (byte === QUOTE) this.#isInString = !this.#isInString;
      else if (this.#isInString) this.#isEscaped = byte === BACKSLASH;
      else if (OPENERS.includes(byte)) this.#depth++;
      else if (CLOSERS.includes(byte)) this.#depth--;
      else if (byte <= 0x20) continue;
      if (before < 2 || this.#depth < 2) this.#kept.push(byte);
    }
  }

  parse(): unknown {
    return attempt(() => JSON.parse(Buffer.from(this.#kept).toString()));
  }
}
