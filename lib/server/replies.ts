import { LRUCache } from "lru-cache";
import type { Image, Line } from "../core/content.ts";
import { ToolError } from "../core/errors.ts";
import type { Secrets } from "../policy/secrets.ts";
import { describeUnsent, lengthOf, type Rendered, takePage, textOf, type Unsent } from "../view/paging.ts";
import { withFewRemovals } from "../view/removals.ts";
import { mapTexts, renderExact, renderLine } from "../view/render.ts";
import type { Report } from "./report.ts";

export interface Reply {
  text: string;
  images: Image[];
  isError: boolean;
}

/** A place in a long reply. Its source is read once, however often the cursor is followed. */
interface Bookmark extends Unsent {
  surface?: string;
}

const FENCE_CHARS = "\n<untrusted 123456>\n</untrusted 123456>".length;
const CURSOR_CHARS = "\ncut: \nmore: cursor=12345678".length;
const LONGEST_ABOUT = 48;
const MOST_CURSORS = 40;

/** Turns reports into bounded, redacted and fenced text, and keeps what did not fit under cursors. */
export class Replies {
  #bookmarks = new LRUCache<string, Bookmark>({ max: MOST_CURSORS });

  constructor(private readonly secrets: Secrets) {}

  compose({ head, body, images, code }: Report, maxChars: number, surface?: string): Reply {
    const text = this.#page(head, {
      lines: this.#render(body.lines),
      rest: body.rest,
      surface,
    }, maxChars);
    return { text, images, isError: code !== undefined };
  }

  /** The surface that following the cursor reads from. */
  surfaceOf(cursor: string): string | undefined {
    return this.#bookmarks.get(tokenOf(cursor))?.surface;
  }

  async follow(cursor: string, maxChars: number): Promise<Reply> {
    const bookmark = this.#bookmarks.get(tokenOf(cursor));
    if (!bookmark) {
      throw new ToolError("cursor_expired", "that cursor is unknown or too old. Read again without one.");
    }
    while (bookmark.rest && lengthOf(bookmark.lines) < maxChars) {
      const { lines, rest } = await bookmark.rest.pull(maxChars - lengthOf(bookmark.lines));
      bookmark.lines = bookmark.lines.concat(this.#render(lines));
      bookmark.rest = rest && readOnce(rest);
    }
    return { text: this.#page([], bookmark, maxChars), images: [], isError: false };
  }

  #render(lines: Line[]): Rendered[] {
    // A private key spans lines, which are redacted one at a time.
    const first = lines.findIndex(({ parts }) =>
      parts.some((part) => typeof part === "string" && part.includes("PRIVATE KEY"))
    );
    if (first >= 0) {
      this.secrets.noticePrinted(
        lines.slice(first).flatMap(({ parts }) => parts.filter((part) => typeof part === "string")).join(
          "\n",
        ),
      );
    }
    return withFewRemovals(mapTexts(lines, this.secrets.withoutSpread)).map((line) =>
      line.isExact
        ? { exact: renderExact(line.parts.join(""), this.secrets.redact) }
        : renderLine(line, this.secrets.redact)
    );
  }

  #page(headLines: string[], unsent: Bookmark, maxChars: number): string {
    const whole = lengthOf(unsent.lines);
    const fences = FENCE_CHARS * Math.max(1, runsOf(unsent.lines).length);
    const frame = fences + CURSOR_CHARS + LONGEST_ABOUT;
    let head = headLines.join("\n").toWellFormed();
    if (!unsent.rest && head.length + (whole && whole + fences) <= maxChars) {
      return [head, ...fenced(unsent.lines)].filter(Boolean).join("\n") || "(nothing)";
    }

    const longestHead = whole || unsent.rest ? maxChars - frame - 20 : maxChars;
    if (head.length > longestHead) head = `${head.slice(0, longestHead - 1).toWellFormed()}…`;
    const { page, left } = takePage(unsent.lines, maxChars - head.length - frame);
    const tail: string[] = [];
    if (left.length || unsent.rest) {
      const bookmark = { lines: left, rest: unsent.rest && readOnce(unsent.rest), surface: unsent.surface };
      tail.push(
        `cut: ${describeUnsent(bookmark).slice(0, LONGEST_ABOUT)}`,
        `more: cursor=${this.#keep(bookmark)}`,
      );
    }
    return [head, ...fenced(page), ...tail].filter(Boolean).join("\n");
  }

  #keep(bookmark: Bookmark): string {
    const token = randomHex(8);
    this.#bookmarks.set(token, bookmark);
    return token;
  }
}

function readOnce(rest: NonNullable<Unsent["rest"]>): NonNullable<Unsent["rest"]> {
  let read: ReturnType<typeof rest.pull> | undefined;
  return {
    about: rest.about,
    pull: (chars) =>
      read ??= rest.pull(chars).catch((error) => {
        // A dialog or a busy page is temporary, so the cursor stays valid.
        read = undefined;
        throw error;
      }),
  };
}

/** Exact text gets a fence of its own, so that its first and last lines are known. */
function runsOf(lines: Rendered[]): Rendered[][] {
  const starts = lines.keys().filter((at) => !at || typeof lines[at] !== typeof lines[at - 1]).toArray();
  return starts.map((start, position) => lines.slice(start, starts[position + 1]));
}

function fenced(lines: Rendered[]): string[] {
  return runsOf(lines).map((run) => {
    const text = run.map(textOf).join("\n");
    let tag = randomHex(6);
    while (text.includes(tag)) tag = randomHex(6);
    return `<untrusted ${tag}>\n${text}\n</untrusted ${tag}>`;
  });
}

function tokenOf(cursor: string): string {
  return cursor.trim().replace(/^(more: )?cursor=/, "");
}

function randomHex(length: number): string {
  return crypto.randomUUID().slice(0, length);
}
