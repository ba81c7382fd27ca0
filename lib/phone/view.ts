import type { Item, Line } from "../core/content.ts";
import { ToolError } from "../core/errors.ts";
import type { Result } from "../core/tool.ts";
import { inRows } from "../ocr/readings.ts";
import { REDACTED } from "../policy/redaction.ts";
import { rowContinues, soleMatch } from "../view/identity.ts";
import { type IndexCounter, IndexTable } from "../view/indexes.ts";
import { isUnchanged, type Label, staysPut } from "./labels.ts";

/** What an index stands for: a label as the model last saw it. */
interface Seen {
  label: Label;
  /** Its text was kept out of the reply. */
  withheld: boolean;
}

export interface Showing {
  /** noracu scrolled, so a label may keep its index at another spot. */
  scrolled?: boolean;
  /** Keeps a label's text out of this reply and later ones, until the model asks to read the screen. */
  withhold?(label: Label): boolean;
  isAsked?: boolean;
}

/** What the model has been shown of the phone, and the indexes in it. */
export class PhoneView {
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
    const label = labels.find((label) => isUnchanged(seen, label));
    if (label) return label;
    const message =
      `element ${index} is no longer at its spot, or the text around it changed. The screen now:`;
    throw new ToolError("element_no_longer_valid", message, { details: this.whole(labels) });
  }

  whole(labels: Label[], showing: Showing = {}): Line[] {
    this.#follow(labels, showing);
    this.#isKnown = true;
    return inRows(labels).map((row) => this.#rowLine(row));
  }

  /** Only the rows that hold one of `wanted`. */
  rowsWith(wanted: Label[], labels: Label[], showing: Showing = {}): Line[] {
    const { added, removed } = this.#follow(labels, showing);
    if (added.length || removed.length) this.#isKnown = false;
    return inRows(labels).filter((row) => row.some((label) => wanted.includes(label))).map((row) =>
      this.#rowLine(row)
    );
  }

  /** What differs from the last reply, or the whole screen when that is shorter. */
  report(labels: Label[], showing: Showing = {}): Pick<Result, "changes" | "view"> {
    const { added, removed, moved } = this.#follow(labels, showing);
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
  #follow(labels: Label[], { scrolled, withhold, isAsked }: Showing) {
    const earlier = new Set(this.#current.values());
    const before = [...this.#current.keys()];
    const added: Seen[] = [];
    let moved = false;
    this.#current = new Map(labels.map((label) => {
      let seen = earlier.values().find((old) =>
        isUnchanged(old.label, label) || continues(old.label, before, label, labels)
      );
      if (!seen && scrolled) {
        seen = earlier.values().find((old) =>
          old.label.text === label.text && soleMatch(old.label.print, labels, ({ print }) =>
              print) === label &&
          soleMatch(label.print, before, ({ print }) => print) === old.label
        );
        moved ||= seen !== undefined;
      }
      if (seen) earlier.delete(seen);
      else added.push(seen = { label, withheld: false });
      return [
        label,
        Object.assign(seen, { label, withheld: !isAsked && (seen.withheld || withhold?.(label) === true) }),
      ];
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
    return { index: this.#table.indexOf(seen), role, name: seen.withheld ? REDACTED : text };
  }
}

/** Whether a label stayed while its row changed in place, as a setting's name does when its value changes. */
function continues(old: Label, before: Label[], now: Label, after: Label[]): boolean {
  if (!staysPut(old, now) || old.print.section !== now.print.section) {
    return false;
  }
  const among = (label: Label, all: Label[]) => ({
    row: label.print.row,
    siblings: all.filter((other) => other !== label && other.text === label.text).map(({ print }) =>
      print.row
    ),
  });
  return rowContinues(among(old, before), among(now, after));
}
