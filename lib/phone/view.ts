import type { Item, Line } from "../core/content.ts";
import { ToolError } from "../core/errors.ts";
import type { Result } from "../core/tool.ts";
import { inRows } from "../ocr/readings.ts";
import { REDACTED } from "../policy/redaction.ts";
import { type IndexCounter, IndexTable } from "../loop/indexes.ts";
import type { Spot } from "./area.ts";
import { isInRow } from "./evidence.ts";
import { continues, hasScrolled, isUnchanged, replacedHeadings } from "./identity.ts";
import type { Label } from "./labels.ts";
import { Withheld } from "./withheld.ts";

/** What an index stands for: a label as the model last saw it. */
interface Seen {
  label: Label;
}

/** What the call did to the screen. It decides which changes a label keeps its index through. */
export interface Cause {
  scrolled?: boolean;
  touched?: Spot;
  typed?: boolean;
}

/** What the model has been shown of the phone, and the indexes in it. */
export class PhoneView {
  readonly withheld = new Withheld();
  #table: IndexTable<Seen>;
  #current = new Map<Label, Seen>();
  /** Whether the model has seen all of `#current`, so that a list of changes is enough. */
  #isKnown = false;

  constructor(private readonly counter: IndexCounter) {
    this.#table = new IndexTable(counter);
  }

  /** The label that an index was given for. */
  seenAs(index: number): Label {
    const seen = this.#table.handleOf(index);
    if (!seen) throw this.counter.missing(index);
    return seen.label;
  }

  /** The label on a fresh screen that is still what the index was given for. */
  resolve(index: number, labels: Label[]): Label {
    const seen = this.seenAs(index);
    const label = labels.find((label) => isUnchanged(seen, label) && !replacedHeadings(seen, label).length);
    if (label) return label;
    const message =
      `element ${index} is no longer at its spot, or the text around it changed. The screen now:`;
    throw new ToolError("element_no_longer_valid", message, { details: this.whole(labels) });
  }

  whole(labels: Label[]): Line[] {
    this.#follow(labels);
    this.#isKnown = true;
    return inRows(labels).map((row) => this.#rowLine(row));
  }

  /** Only the rows that hold one of `wanted`. */
  rowsWith(wanted: Label[], labels: Label[], cause?: Cause): Line[] {
    const { added, removed } = this.#follow(labels, cause);
    if (added.length || removed.length) this.#isKnown = false;
    return inRows(labels).filter((row) => row.some((label) => wanted.includes(label))).map((row) =>
      this.#rowLine(row)
    );
  }

  /** What differs from the last reply, or the whole screen when that is shorter. */
  report(labels: Label[], cause?: Cause): Pick<Result, "changes" | "view"> {
    const { added, removed, moved } = this.#follow(labels, cause);
    if (!this.#isKnown || moved || added.length + removed.length > labels.length) {
      this.#isKnown = true;
      return { view: { lines: inRows(labels).map((row) => this.#rowLine(row)) } };
    }
    return {
      changes: [
        ...removed.map((seen): Line => ({ mark: "-", parts: [this.#item(seen)] })),
        ...added.map((seen): Line => ({ mark: "+", parts: [this.#item(seen)] })),
      ],
    };
  }

  /** Makes `labels` the current screen, handing on the index of each label that stayed what it was. */
  #follow(labels: Label[], { scrolled, touched, typed }: Cause = {}) {
    const earlier = new Set(this.#current.values());
    const before = [...this.#current.keys()];
    const stays = (old: Label, now: Label) =>
      (isUnchanged(old, now) || (typed || isInRow(now, touched)) && continues(old, before, now, labels)) &&
      // A keypad changes the large number over it.
      replacedHeadings(old, now).every((text) => typed || touched && !/\p{L}/u.test(text));
    const added: Seen[] = [];
    let moved = false;
    this.#current = new Map(labels.map((label) => {
      let seen = earlier.values().find((old) => stays(old.label, label));
      if (!seen && scrolled) {
        seen = earlier.values().find((old) => hasScrolled(old.label, before, label, labels));
        moved ||= seen !== undefined;
      }
      if (seen) earlier.delete(seen);
      else added.push(seen = { label });
      return [label, Object.assign(seen, { label })];
    }));
    const matters = ({ label }: Seen) => !label.inStatusBar;
    return { added: added.filter(matters), removed: [...earlier].filter(matters), moved };
  }

  #rowLine(row: Label[]): Line {
    return {
      lead: `y=${row[0]!.y.toFixed(2)} `,
      parts: row.map((label) => this.#item(this.#current.get(label)!)),
    };
  }

  #item(seen: Seen): Item {
    const { print: { role }, text } = seen.label;
    return { index: this.#table.indexOf(seen), role, name: this.withheld.has(seen.label) ? REDACTED : text };
  }
}
