// Who last changed each part of the page: one of the model's actions, or the page itself.
import type { Author } from "../../loop/identity.ts";
import type { Tickers } from "../../loop/tickers.ts";
import { untilMutation } from "../dom/mutations.ts";
import { isNativeField, type NativeField } from "../dom/roles.ts";
import { isElement, isText, lineage } from "../dom/tree.ts";
import { handOver, lastRead, nodeAt, type PlacedText, runAround, textAt } from "./texts.ts";

interface Authorship {
  author?: Author;
  order: number;
}

const MOST_TEXTS = 60;
const LEAST_FEED_LINES = 3;

export class Authors {
  /** By node: who added it, removed it or changed its text, and who changed its attributes or children, which may have shown, hidden or moved what is in it. */
  #content = new WeakMap<Node, Authorship>();
  #layout = new WeakMap<Node, Authorship>();
  /** Values and the address change without a mutation, so each counts only while it is as the action left it. */
  #values = new WeakMap<Element, { author: Author; value?: string }>();
  #answers = new WeakMap<Node, { author: Author; value: string }>();
  #address?: { author: Author; href: string };
  #feeds = new WeakMap<Node, { turns: number }>();
  #order = 0;

  constructor(private readonly tickers: Tickers) {}

  noteMutations(records: MutationRecord[], author?: Author): void {
    const authorship = { author, order: ++this.#order };
    const grown = new Set(records.filter(({ addedNodes }) => addedNodes.length).map(({ target }) => target));
    for (const { target, addedNodes, removedNodes } of records) {
      if (isText(target)) this.#noteText(target, authorship);
      else this.#layout.set(target, authorship);
      for (const node of [...removedNodes, ...addedNodes]) this.#content.set(node, authorship);
      if (removedNodes.length) this.#noteRemoval(target, removedNodes, addedNodes, grown, authorship);
    }
  }

  /** Without `value`, whatever the field holds is the author's until this is called again with one. */
  noteValue(field: Element, author?: Author, value?: string): void {
    if (author) this.#values.set(field, { author, value });
    else this.#values.delete(field);
  }

  /** For a value that the page set in answer to the action. */
  noteAnswer(field: NativeField, author: Author): void {
    this.#answers.set(field, { author, value: field.value });
  }

  prompterOf({ place, text }: PlacedText): Author | undefined {
    const node = nodeAt(place);
    const answer = node && this.#answers.get(node);
    return answer?.value === text ? answer.author : undefined;
  }

  noteAddress(author: Author): void {
    this.#address = { author, href: location.href };
  }

  /** `since` is a value of `order`: what happened before the text was seen does not explain a change. */
  authorOf({ place, kind }: PlacedText, since: number): Author | undefined {
    if (kind === "address") return this.#address?.href === location.href ? this.#address.author : undefined;
    const node = nodeAt(place);
    if (!node) return undefined;
    if (kind === "value" && isElement(node) && isNativeField(node)) {
      const set = this.#values.get(node);
      if (set) return (set.value ?? node.value) === node.value ? set.author : undefined;
    }
    const { content, layout } = this.#latestAround(kind === "value")(node);
    return [content, kind === "value" ? undefined : layout].find((one) => one && one.order > since)?.author;
  }

  /** Each control of a pane asks about the same texts. */
  #latestAround = untilMutation((isValue: boolean) =>
    untilMutation((node: Node) => {
      const inside = isElement(node) && !isValue
        ? [...node.querySelectorAll("*")].slice(0, 20).flatMap((one) => [one, ...one.childNodes])
        : [];
      const around = [node, ...inside, ...node.childNodes, ...lineage(node)];
      const [content, layout] = [this.#content, this.#layout].map((known) =>
        around.flatMap((one) => known.get(one) ?? []).sort((a, b) => b.order - a.order)[0]
      );
      return { content, layout };
    })
  );

  get order(): number {
    return this.#order;
  }

  #noteText(node: Text, authorship: Authorship): void {
    const { first, text } = runAround(node);
    this.#content.set(first, authorship);
    const old = lastRead(first);
    if (!old || authorship.author) return;
    this.tickers.note(old.place, old.text, text, true);
    textAt(first, text, old.kind);
  }

  #noteRemoval(
    parent: Node,
    removed: NodeList,
    added: NodeList,
    grown: Set<Node>,
    authorship: Authorship,
  ): void {
    const [gone, come] = [textNodesIn(removed), textNodesIn(added)];
    // As many texts in the place of as many others are the same thing drawn anew.
    if (gone.length === come.length && gone.length < MOST_TEXTS) {
      for (const [position, node] of come.entries()) {
        handOver(gone[position]!, node);
        if (!authorship.author) this.#noteText(node, authorship);
      }
      return;
    }
    if (
      !authorship.author && grown.has(parent) && !added.length && parent.childNodes.length >= LEAST_FEED_LINES
    ) {
      const feed = this.#feeds.get(parent) ?? { turns: 0 };
      this.#feeds.set(parent, feed);
      feed.turns++;
      for (const place of gone.flatMap((node) => lastRead(node)?.place ?? [])) {
        this.tickers.noteDropped(place, feed);
      }
    }
  }
}

function textNodesIn(roots: NodeList): Text[] {
  const found: Text[] = [];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = isText(root) ? root : walker.nextNode(); node; node = walker.nextNode()) {
      if (/\S/.test((node as Text).data) && found.push(node as Text) === MOST_TEXTS) return found;
    }
  }
  return found;
}
