// A short or common secret cannot be hunted in all text. Its copy is known by when it appears: while its field holds it.
import { escapePattern } from "../../core/text.ts";
import { REDACTED } from "../../policy/redaction.ts";
import { namesSecret } from "../../policy/secret-words.ts";
import { onMutations } from "./mutations.ts";
import { allRoots, isText } from "./tree.ts";

const SHORTEST = 3;
const watched = new Map<HTMLInputElement, { value: string; pattern: RegExp }>();
const echoes = new Map<Text, RegExp>();

/** Call before the page has seen the value. One that the page says anyway is left alone. */
export function watchForEchoes(field: HTMLInputElement): void {
  const { value } = field;
  watched.delete(field);
  if (value.length < SHORTEST || namesSecret(value)) return;
  // Neither part of a word nor an amount.
  const pattern = new RegExp(
    String.raw`(?<![\p{L}\d\p{Sc}]|\d[.,])${escapePattern(value)}(?![\p{L}\d%]|[.,]\d| ?\p{Sc})`,
    "gu",
  );
  const isSaid = allRoots().some((root) => textsIn(root).some(({ data }) => data.search(pattern) >= 0));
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

function* textsIn(root: Node): Generator<Text> {
  if (isText(root)) yield root;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (!/^(script|style)$/.test(walker.currentNode.parentElement?.localName ?? "")) {
      yield walker.currentNode as Text;
    }
  }
}

export function withoutEcho(text: Text): string {
  const pattern = echoes.size ? echoes.get(text) : undefined;
  return pattern ? text.data.replace(pattern, REDACTED) : text.data;
}

/** The elements that show an echo. */
export function echoHolders(): Element[] {
  return [...echoes.keys()].flatMap((text) =>
    text.isConnected && withoutEcho(text) !== text.data ? text.parentElement ?? [] : []
  );
}
