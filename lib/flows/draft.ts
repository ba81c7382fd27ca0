// Turns one call into a step, with the targets that its surface gave in words.
import type { Chord } from "../core/keys.ts";
import type { Result, Tool } from "../core/tool.ts";
import { isVerified } from "../loop/evidence.ts";
import type { GivenTarget, KeptTarget, Recording } from "../loop/flow-step.ts";
import { entersText, type FlowStep, isAtPoint, SERVER_BOUND_ARGUMENTS } from "./format.ts";

type Arguments = Record<string, unknown>;

/** A step that still holds whatever was typed. */
export interface Draft {
  step: FlowStep;
  hasSecretKey: boolean;
}

const NO_WORDS = "no words pick its target alone";

export class StepDraft implements Recording {
  readonly takes: Recording["takes"];
  #notes: { given: GivenTarget; kept?: KeptTarget }[] = [];
  #app?: string;
  #hasSecretKey = false;
  #isPartial = false;
  #isNearWhole?: boolean;
  #incomplete?: string;

  constructor(private readonly tool: Tool, private readonly args: Arguments) {
    const has = (name: string) => name in tool.schema.shape;
    const takesText = (has("text") && !entersText(tool.name)) || has("from_text");
    // A drag has one `near` for two ends, so it is kept only as it was given.
    const takesNear = has("near") && !has("from_text");
    this.takes = { text: takesText, label: has("label"), near: takesNear, selector: has("selector") };
  }

  noteTarget(given: GivenTarget, kept: KeptTarget | undefined): void {
    this.#notes.push({ given, kept });
  }

  noteApp(name: string): void {
    this.#app ??= name;
  }

  noteSecretKey({ key, modifiers }: Chord): void {
    const isShortcut = modifiers.includes("Meta") || modifiers.includes("Control");
    this.#hasSecretKey = !isShortcut && ([...key].length === 1 || key === "Space");
  }

  finish({ outcome, isBusy }: Result): Draft {
    const args = "from_text" in this.tool.schema.shape
      ? this.#withEnds({ ...this.args })
      : this.#inWords(this.args);
    if (Array.isArray(args.fields)) args.fields = args.fields.map((field) => this.#inWords(field));
    // The default app is the one last read. Reads are not recorded, so the step must name its app.
    if ("app" in this.tool.schema.shape && /^\s*(pid:|$)/i.test(String(args.app ?? "")) && this.#app) {
      args.app = this.#app;
    }
    const bound = SERVER_BOUND_ARGUMENTS.find((name) => name in args);
    if (bound) this.#incomplete ??= `${bound} does not outlast this server`;
    const step = { tool: this.tool.name, arguments: args };
    return {
      step: {
        ...step,
        verified: isVerified(outcome) || undefined,
        point: isAtPoint(step) || undefined,
        partial: this.#isPartial || undefined,
        whole_near: this.#isNearWhole || undefined,
        busy: isBusy || undefined,
        incomplete: this.#incomplete,
      },
      hasSecretKey: this.#hasSecretKey,
    };
  }

  #inWords(args: Arguments): Arguments {
    const names = [
      "element_index",
      "selector",
      "label",
      "near",
      "x",
      "y",
      ...this.takes.text ? ["text"] : [],
    ];
    const target = Object.entries(args).filter(([name]) => names.includes(name));
    const kept = this.#keptFor(Object.fromEntries(target));
    if (!kept) return { ...args };
    return { ...kept, ...Object.fromEntries(Object.entries(args).filter(([name]) => !names.includes(name))) };
  }

  /** The two ends of a drag. */
  #withEnds(args: Arguments): Arguments {
    const nearEnd = args.near === undefined ? undefined : args.from_text === undefined ? "to" : "from";
    if (nearEnd === "to") this.#incomplete ??= "its near would go with the other end";
    for (const end of ["from", "to"].filter((end) => end !== nearEnd)) {
      const [index, text] = [`${end}_index`, `${end}_text`];
      const [x, y] = Array.isArray(args[end]) ? args[end] : [];
      const kept = this.#keptFor({ element_index: args[index], text: args[text], x, y });
      if (!kept) continue;
      for (const name of [index, text, end]) delete args[name];
      Object.assign(args, kept.text === undefined ? { [end]: [kept.x, kept.y] } : { [text]: kept.text });
    }
    return args;
  }

  /** The last note counts, since a target is found again when its first press was held back. */
  #keptFor(target: Arguments): Omit<KeptTarget, "isPartial"> | undefined {
    const named = Object.entries(target).filter(([, value]) => value !== undefined);
    const note = this.#notes.findLast(({ given }) =>
      named.length && named.every(([name, value]) => given[name as keyof GivenTarget] === value) &&
      given.near === target.near
    );
    if (!note?.kept) {
      if (note || target.element_index !== undefined) {
        this.#incomplete ??= Object.values(this.takes).includes(true)
          ? NO_WORDS
          : "its tool takes no target in words";
      }
      return undefined;
    }
    const { isPartial, isNearWhole = false, ...kept } = note.kept;
    if (kept.near !== undefined) this.#isNearWhole = isNearWhole && this.#isNearWhole !== false;
    this.#isPartial ||= Boolean(isPartial);
    return kept;
  }
}
