// Comparing text with what OCR read, which may have letters wrong.
import { comparable } from "../loop/match.ts";
import type { Reading } from "../ocr/reader.ts";

/** Text without what OCR cannot be relied on for: case, spaces, accents, emoji and look-alikes. */
export function skeleton(text: string): string {
  return comparable(text).normalize("NFD").replace(
    /[\s\p{M}\p{Cf}\p{Extended_Pictographic}\p{Emoji_Modifier}\p{RI}]/gu,
    "",
  )
    .replace(/[i1|]/g, "l").replaceAll("0", "o");
}

/** Whether a label holds most of a secret. Stricter than `resembles`, because it is asked of every later screen. */
export function reveals(label: Reading, secret: string): boolean {
  const [said, typed] = [skeleton(label.text), skeleton(secret)];
  if (typed.length < 8) {
    return typed.length >= 3 && said === typed || typed.length >= 6 && said.includes(typed);
  }
  return sharedTriples(typed, said) >= Math.min(12, Math.max(typed.length - 5, 4) * 0.8);
}

export function sharedTriples(text: string, other: string): number {
  return Array.from({ length: text.length - 2 }, (_, at) => text.slice(at, at + 3))
    .filter((triple) => other.includes(triple)).length;
}
