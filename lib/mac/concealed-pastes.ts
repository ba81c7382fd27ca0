// A Paste button can have any name, so what a press puts into a field is withheld while the clipboard holds a secret.
import { LRUCache } from "lru-cache";
import { clipboardHoldsSecret } from "../desktop/clipboard.ts";
import type { Desktop } from "../desktop/desktop.ts";
import type { Secrets } from "../policy/secrets.ts";
import type { Node } from "./view/nodes.ts";
import type { Snapshot } from "./view/snapshot.ts";

/** A shorter insertion is taken for typing, not a paste. */
const SHORTEST = 3;
const MOST_FIELDS = 200;

export class ConcealedPastes {
  /** What each field gained. Empty where that lies beyond the part of its text that a reading holds. */
  #gains = new LRUCache<string, string>({ max: MOST_FIELDS });

  constructor(private readonly desktop: Desktop, private readonly secrets: Secrets) {}

  /** True if a field is withheld from now on. */
  async notice(before: Snapshot, after: Snapshot): Promise<boolean> {
    const gains = after.nodes.flatMap((node) => {
      const old = node.takesText && !node.isSecure ? before.node(node.ax.ref) : undefined;
      const gain = old && gainOf(old, node);
      return gain === undefined ? [] : [{ node, gain }];
    });
    if (!gains.length) return false;
    if (!await clipboardHoldsSecret(this.desktop)) return false;
    for (const { node, gain } of gains) {
      this.#gains.set(`${after.app.pid} ${node.ax.ref}`, gain);
      this.secrets.add(gain);
    }
    return true;
  }

  /** Until the pasted text has left the field. */
  withholds({ app }: Snapshot, node: Node): boolean {
    const gain = this.#gains.get(`${app.pid} ${node.ax.ref}`);
    if (gain === undefined || !textOf(node)) return false;
    // An edit may have broken the secret up, so any piece of it counts.
    const pieces = gain.match(/[^]{3}/g) ?? [""];
    return node.ax.length !== undefined || pieces.some((piece) => textOf(node).includes(piece));
  }
}

function textOf(node: Node): string {
  return node.ax.editable ? node.texts().join("\n") : String(node.ax.value ?? "");
}

function gainOf(old: Node, now: Node): string | undefined {
  const [was, is] = [textOf(old), textOf(now)];
  if (was === is) return (now.ax.length ?? 0) - (old.ax.length ?? was.length) >= SHORTEST ? "" : undefined;
  let [start, end] = [0, 0];
  while (start < was.length && was[start] === is[start]) start++;
  while (start + end < Math.min(was.length, is.length) && was.at(-1 - end) === is.at(-1 - end)) end++;
  const gain = is.slice(start, is.length - end);
  return gain.length >= SHORTEST ? gain : undefined;
}
