import type { Item, Line } from "../core/content.ts";
import { ToolError } from "../core/errors.ts";
import type { Result } from "../core/tool.ts";
import { LabelIndexes, type LabelInput } from "../desktop/labels.ts";
import type { IndexCounter } from "../loop/indexes.ts";
import { Unsure } from "../loop/registry.ts";
import { inRows } from "../ocr/readings.ts";
import { REDACTED } from "../policy/redaction.ts";
import type { PhoneLabel } from "./labels.ts";
import { WithheldText } from "./withheld.ts";

/** What the model has been shown of the phone. */
export class PhoneView {
  readonly withheld = new WithheldText();
  #indexes: LabelIndexes<PhoneLabel>;
  /** Whether the model has seen all of the current screen, so that a list of changes is enough. */
  #isKnown = false;

  constructor(private readonly counter: IndexCounter) {
    this.#indexes = new LabelIndexes(counter);
  }

  requireKnown(index: number): void {
    if (!this.#indexes.seenAs(index)) throw this.counter.missing(index);
  }

  /** The label on a fresh screen that is still what the index was given for. With `mayWatch`, it may throw `Unsure`. */
  resolve(index: number, labels: PhoneLabel[], mayWatch = false): PhoneLabel {
    const found = this.#indexes.find(index, labels);
    if (found.element) return found.element;
    if (found.isUnsure && mayWatch) throw new Unsure();
    const message =
      `element ${index} is no longer at its spot, or the text around it changed. The screen now:`;
    throw new ToolError("element_no_longer_valid", message, { details: this.whole(labels) });
  }

  whole(labels: PhoneLabel[]): Line[] {
    this.#indexes.show(labels);
    this.#isKnown = true;
    return inRows(labels).map((row) => this.#rowLine(row));
  }

  /** Only the rows that hold one of `wanted`. */
  rowsWith(wanted: PhoneLabel[], labels: PhoneLabel[], input?: LabelInput): Line[] {
    const { added, removed } = this.#indexes.show(labels, input);
    if (added.length || removed.length) this.#isKnown = false;
    return inRows(labels).filter((row) => row.some((label) => wanted.includes(label))).map((row) =>
      this.#rowLine(row)
    );
  }

  /** What differs from the last reply, or the whole screen when that is shorter. */
  report(labels: PhoneLabel[], input?: LabelInput): Pick<Result, "changes" | "view"> {
    const { added, removed, hasMoved } = this.#indexes.show(labels, input);
    if (!this.#isKnown || hasMoved || added.length + removed.length > labels.length) {
      this.#isKnown = true;
      return { view: { lines: inRows(labels).map((row) => this.#rowLine(row)) } };
    }
    return {
      changes: [
        ...removed.map(([label, index]): Line => ({ mark: "-", parts: [this.#item(label, index)] })),
        ...added.map(([label, index]): Line => ({ mark: "+", parts: [this.#item(label, index)] })),
      ],
    };
  }

  #rowLine(row: PhoneLabel[]): Line {
    return {
      lead: `y=${row[0]!.y.toFixed(2)} `,
      parts: row.map((label) => this.#item(label, this.#indexes.indexOf(label))),
    };
  }

  #item(label: PhoneLabel, index: number): Item {
    return {
      index,
      role: label.icon ? "app" : "text",
      name: this.withheld.has(label) ? REDACTED : label.text,
    };
  }
}
