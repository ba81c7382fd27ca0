// A short or common secret cannot be hunted in all text. Its copy is known by when it appears: while its field holds it.
import { escapePattern } from "../../core/text.ts";
import { echoPattern } from "../../policy/copies.ts";
import { REDACTED, type Span, withRedacted } from "../../policy/redaction.ts";
import { canEcho } from "../../policy/secrets.ts";
import { onMutations } from "./mutations.ts";
import { allRoots, queryAll, textsIn } from "./tree.ts";

const watched = new Map<HTMLInputElement, { value: string; pattern: RegExp }>();
const echoes = new Map<Text, RegExp>();

/** Call before the page has seen the value. One that the page says anyway is left alone. */
export function watchForEchoes(field: HTMLInputElement): void {
  const { value } = field;
  watched.delete(field);
  if (!canEcho(value)) return;
  const pattern = echoPattern(value);
  const says = (text: string) => text.search(pattern) >= 0;
  const isSaid = says(location.href) ||
    allRoots().some((root) => textsIn(root).some(({ data }) => says(data))) ||
    queryAll<HTMLInputElement>("input:not([type=password],[type=hidden])").some((other) =>
      other !== field && other.checkVisibility() && says(other.value)
    );
  if (!isSaid) watched.set(field, { value, pattern });
}

onMutations((records) => {
  for (const [field, { value, pattern }] of watched) {
    if (!field.isConnected || field.value !== value) watched.delete(field);
    else {
      const changed = records.flatMap(({ type, target, addedNodes }) =>
        type === "characterData" ? [target] : [...addedNodes]
      );
      for (const text of changed.values().flatMap(textsIn)) {
        if (text.data.search(pattern) >= 0) echoes.set(text, pattern);
      }
    }
  }
});

/** For a short secret that the page prints under its label. */
export function hideWhereAlone(value: string): void {
  const pattern = new RegExp(escapePattern(value), "g");
  for (const text of allRoots().values().flatMap(textsIn)) {
    if (text.data.trim() === value) echoes.set(text, pattern);
  }
}

const stillHeld = () =>
  [...watched].flatMap(([field, held]) => field.isConnected && field.value === held.value ? held : []);

/** The values that fields hold, and that the page did not say before. */
export function unsaidValues(): string[] {
  return stillHeld().map(({ value }) => value);
}

/** For text that has no node to be known by, such as an attribute or a field's value. */
export function heldSpans(text: string): Span[] {
  return watched.size
    ? stillHeld().flatMap(({ pattern }) =>
      [...text.matchAll(pattern)].map(({ 0: echo, index }): Span => [index, index + echo.length])
    )
    : [];
}

export function withoutHeld(text?: string): string | undefined {
  return text && watched.size ? withRedacted(text, heldSpans(text)) : text;
}

export function withoutEcho(text: Text): string {
  const pattern = echoes.size ? echoes.get(text) : undefined;
  return pattern ? text.data.replace(pattern, REDACTED) : text.data;
}

export function contentWithoutEchoes(element: Element): string {
  return echoes.size ? textsIn(element).map(withoutEcho).toArray().join("") : element.textContent!;
}

/** The elements that show an echo. */
export function echoHolders(): Element[] {
  return [...echoes.keys()].flatMap((text) =>
    text.isConnected && withoutEcho(text) !== text.data ? text.parentElement ?? [] : []
  );
}
