// Holds keys to their field, follows the focus where the page rightly moves it, and counts what went in.
import { poll } from "../../core/deadline.ts";
import { takesText } from "../dom/roles.ts";
import { isSecretField, markSecret } from "../dom/secrets.ts";
import { contains, focusedElement } from "../dom/tree.ts";
import { capacityOf, groupOf, hasNextBox } from "./boxes.ts";
import { type Guard, KEY_EVENTS } from "./guard.ts";

export interface KeyProgress {
  /** If part of the last batch was held back, how many of its characters went in. */
  admitted?: number;
  /** How many may be sent before asking again. With none, typing is over. */
  room: number;
  /** The page cancelled the last key, and so writes the field itself. */
  isMasked: boolean;
}

const KEYS_AT_ONCE = 20;
/** How long a page may take to pass the focus on. */
const FOCUS_WAIT_MS = 2_000;

export class Typing {
  /** The fields that had the focus in turn. */
  readonly fields: Element[];
  #admitted = 0;
  #isInKey = false;
  #edit?: Event;
  #hasKey = false;

  /** With `replaces`, what a further box holds is typed over. */
  constructor(private readonly guard: Guard, field: Element, private readonly replaces: boolean) {
    this.fields = [field];
    guard.arm(KEY_EVENTS, (event) => this.#admits(event));
  }

  get #field(): Element {
    return this.fields.at(-1)!;
  }

  /** Call before each batch of keys, and after the last, with how many were sent and how many are left. */
  async progress(sent: number, left: number): Promise<KeyProgress> {
    const admitted = this.guard.stopped ? Math.min(this.#admitted, sent) : undefined;
    const isMasked = this.#hasKey && (this.#edit?.defaultPrevented ?? true);
    this.#admitted = 0;
    if (!left && admitted === undefined) return { room: 0, isMasked };

    const roomNow = () => {
      // A field that is still there lost the focus to something else, and the keys are not for that.
      if (!this.#follow()) return this.#field.isConnected && !this.#isFull() ? 0 : undefined;
      if (!hasNextBox(this.#field)) return KEYS_AT_ONCE;
      return isMasked || !sent || !this.#isFull() ? 1 : undefined;
    };
    const room = await poll(roomNow, { timeoutMs: FOCUS_WAIT_MS, everyMs: 10 }) ?? 0;
    if (room) this.guard.stopped = false;
    return { admitted, room, isMasked };
  }

  #admits(event: Event): boolean {
    if (event.type === "keyup") return (this.#isInKey = false), true;
    if (!this.#follow()) {
      if (this.#isInKey && event.type !== "keydown") this.#admitted--;
      return this.#isInKey = false;
    }
    if (event.type === "keydown") {
      [this.#isInKey, this.#hasKey, this.#edit] = [true, true, undefined];
      this.#admitted++;
    } else if (event.type === "beforeinput") {
      this.#edit = event;
      if (!this.#isInKey) this.#admitted += [...(event as InputEvent).data ?? ""].length;
    }
    return true;
  }

  #isFull(): boolean {
    const { maxLength, value, selectionStart, selectionEnd } = this.#field as HTMLInputElement;
    const kept = value?.length - ((selectionEnd ?? 0) - (selectionStart ?? 0));
    return kept >= (capacityOf(this.#field) ?? (maxLength > 0 ? maxLength : Infinity));
  }

  /** Whether the focus is where keys may go. */
  #follow(): boolean {
    const [field, focused] = [this.#field, focusedElement()];
    if (!focused) return false;
    if (contains(field, focused)) return true;
    if (!takesText(focused) || !this.#isSuccessor(field, focused)) return false;
    if (isSecretField(field)) markSecret(focused);
    if (this.replaces && field.isConnected) (focused as HTMLInputElement).select();
    this.fields.push(focused);
    return true;
  }

  #isSuccessor(field: Element, focused: Element): boolean {
    // A grid opens an editor for its cell at the first key.
    if (!takesText(field)) return this.#hasKey;
    if (field.isConnected) {
      const isFilled = this.#isFull() || (field as HTMLInputElement).value?.length === 1;
      return isFilled && groupOf(field).includes(focused as HTMLInputElement);
    }
    // An editor swaps a block for one of another kind, and a framework rebuilds a field.
    if (field.hasAttribute("contenteditable")) return (focused as HTMLElement).isContentEditable;
    return focused.localName === field.localName &&
      ["id", "name", "type"].every((name) => focused.getAttribute(name) === field.getAttribute(name));
  }
}
