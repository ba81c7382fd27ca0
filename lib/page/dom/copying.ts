// Notes what the page puts on the clipboard. The clipboard itself is never read.
import { isRandom } from "../../policy/random.ts";
import { shapeOf } from "../../policy/shapes.ts";
import { on, SIGNALS } from "../probe/signals.ts";
import type { Copied } from "../protocol.ts";
import { followsSecret, plainText } from "./printed.ts";
import { isSecretField, markFor, rememberPrinted, takeInSecrets } from "./secrets.ts";
import { focusedElement } from "./tree.ts";
import { notePress } from "./value-layout.ts";

const LONGEST = 100_000;
let copied: Copied | undefined;
let pressed: Element | undefined;

/** The latest text, once. */
export function takeCopied(): Copied | undefined {
  const latest = copied;
  copied = undefined;
  return latest;
}

export function listenForCopying(): void {
  on(globalThis, "click", (event) => {
    if (!event.isTrusted) return;
    pressed = event.composedPath().find((node) => node instanceof Element);
    notePress(pressed);
  });
  on<CustomEvent>(globalThis, SIGNALS.copied, ({ detail }) => note(String(detail), false));
  for (const name of ["copy", "cut"]) {
    on<ClipboardEvent>(globalThis, name, (event) => {
      if (!event.isTrusted) return;
      noteSelection();
      // The page's own listeners may give other text.
      const noteGiven = (same: Event) =>
        same === event && event.defaultPrevented && note(event.clipboardData!.getData("text/plain"));
      addEventListener(name, noteGiven, { once: true });
    });
  }
}

function noteSelection(): void {
  const field = focusedElement();
  const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  const text = isField
    ? field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? undefined)
    : String(getSelection());
  if (!text) return;
  // A part of a secret would not be recognised.
  if (field && isSecretField(field)) copied = { text: markFor(field), isSeen: true };
  else note(text);
}

/** A page may show dots and copy the key itself. Then only its shape or what stands before the button tells. */
function note(text: string, isSeen = true): void {
  copied = { text: text.slice(0, LONGEST), isSeen };
  const value = text.trim();
  if (!/^[\w+/=.~:|-]{12,4000}$/.test(value) || value.includes("://") || !isRandom(value)) return;
  takeInSecrets();
  const isSecret = shapeOf(value) === "token" || (pressed && followsSecret(pressed));
  if (isSecret && !plainText().includes(value)) rememberPrinted(value);
}
