// Decides, step by step, how to bring a list widget to a value. A value that is set already is never clicked.
import { poll } from "../../core/deadline.ts";
import { asWholeWords, comparable } from "../../loop/match.ts";
import { covers, pointIn } from "../dom/boxes.ts";
import { isReadOnly, textOfField } from "../dom/describe.ts";
import { flushMutations } from "../dom/mutations.ts";
import { DIALOG_ROLES, roleOf, takesText } from "../dom/roles.ts";
import { nextFrame } from "../dom/timing.ts";
import { closest, contains, elementAt, focusedElement, lineage, matches } from "../dom/tree.ts";
import { elementOf, handleOf, publish } from "../identity/handles.ts";
import { Refusal } from "../protocol.ts";
import { excerpts } from "../reading/excerpt.ts";
import { bestByText } from "../reading/locate.ts";
import { RANKS } from "../reading/ranks.ts";
import { holdersOf, loosePattern, readableText } from "../reading/search.ts";
import { isShown } from "../reading/targets.ts";
import { viewLinesOf } from "../reading/view-writer.ts";
import {
  countIcons,
  isChosen,
  isExpanded,
  isStandingList,
  listsOf,
  offersNothing,
  optionAround,
  shownValues,
  takesSeveral,
} from "./choosers.ts";
import { openedWithFocus } from "./events.ts";
import { focusText } from "./focus.ts";
import { isPassing } from "./leaving.ts";
import { pause } from "./settle.ts";
import { itemsOf } from "./values.ts";
import { watcher } from "./watcher.ts";

/** `type` puts the text in place of what the focused filter holds. */
export type ChoiceStep = { click: number } | { type: string } | "escape" | "wait" | "done";

const MOST_SCREENS = 100;
const LATE_LIST_MS = 1_500;

class Choice {
  /** The option was seen with its tick. */
  #isTicked = false;
  #shownAtPick?: string;
  /** An option was found, and the value did not stand under the field before. */
  #mayBeListed = false;
  /** What said the value while the list was closed, and so is no option. */
  #bystanders?: Set<Element>;
  /** The values that commas separate, for a list that takes several. */
  #parts?: Choice[];

  constructor(readonly field: Element, private readonly value: string) {}

  async *steps(): AsyncGenerator<ChoiceStep> {
    const { field } = this;
    if (this.#isShown()) return;
    const wasListed = this.#isListedBelow();
    const wasOpen = listsOf(field).length > 0 || (isExpanded(field) && this.#options().length > 0);
    if (!wasOpen) {
      const wasExpanded = isExpanded(field);
      yield* this.#toggle();
      // An open list with no roles is told from the page by closing and opening it.
      if (wasExpanded && !isExpanded(field)) yield* this.#toggle();
    }
    await untilListed(() => !isExpanded(field) || listsOf(field).length > 0 || this.#options().length > 0);
    const parts = takesSeveral(field) ? itemsOf(this.value) : [];
    const option = yield* this.#search(parts.length > 1);
    if (option) {
      this.#isTicked = isChosen(option, field);
      this.#mayBeListed = !wasOpen && !wasListed;
      if (!this.#isTicked) yield* this.#pick(option);
    } else {
      this.#parts = parts.map((part) => new Choice(field, part));
      // If one is missing, none is chosen.
      for (const part of this.#parts) if (!part.#isShown()) yield* part.#search(false);
      for (const part of this.#parts) yield* part.steps();
    }
    if (!wasOpen) yield* this.#close();
  }

  isHeld(): boolean {
    if (this.#parts) return this.#parts.every((part) => part.isHeld());
    if (this.#isTicked || this.#isShown()) return true;
    const text = takesText(this.field) && !isExpanded(this.field) ? textOfField(this.field) : undefined;
    if (this.#shownAtPick !== undefined && text && comparable(text) === comparable(this.value)) return true;
    // A menu's button may keep its caption, and list what is chosen under it.
    if (this.#mayBeListed && this.#isListedBelow()) return true;
    // The box may word the value otherwise than its option does.
    const shown = shownValues(this.field).join("\n");
    return this.#shownAtPick !== undefined && shown !== this.#shownAtPick &&
      asWholeWords(comparable(this.value)).test(shown);
  }

  isOffered(): boolean {
    return this.#isShown() || this.#best(RANKS.title).length > 0;
  }

  #isShown(): boolean {
    return shownValues(this.field).includes(comparable(this.value));
  }

  #isListedBelow(): boolean {
    const below = this.field.nextElementSibling;
    return below !== null && !isExpanded(this.field) && !listsOf(this.field).length &&
      this.#mentions().some((holder) =>
        contains(below, holder) && comparable(readableText(holder, 300)) === comparable(this.value)
      );
  }

  async *#toggle(): AsyncGenerator<ChoiceStep> {
    this.#bystanders = new Set(this.#mentions());
    yield { click: handleOf(this.field) };
  }

  #mentions(): Element[] {
    return holdersOf(loosePattern(this.value)).filter((holder) => isShown(holder)).take(500).toArray();
  }

  #options(): Element[] {
    const { field } = this;
    const lists = listsOf(field);
    const isOption = (holder: Element) =>
      lists.length
        ? lists.some((list) => contains(list, holder))
        : this.#bystanders
        ? !this.#bystanders.has(holder)
        : closest(holder, (one) => roleOf(one) === "option");
    return [...new Set(this.#mentions().filter(isOption).map((holder) => optionAround(holder, field)))]
      .filter((option) => option !== field && !takesText(option));
  }

  #best(least: number): Element[] {
    return bestByText(this.#options(), this.value, least);
  }

  /** Looks among the options that are drawn, then through the list's filter, or else by scrolling it. */
  async *#search(mayLack: boolean): AsyncGenerator<ChoiceStep, Element | undefined> {
    let filter: Element | undefined;
    if (!this.#best(RANKS.title).length) {
      filter = this.#filter();
      if (filter) yield* this.#type(filter, this.value);
      else yield* this.#sweep();
    }
    if (!mayLack) await untilListed(() => this.#best(RANKS.caption).length > 0);
    const best = this.#best(RANKS.caption);
    if (best.length === 1) return best[0]!;
    if (best.length) {
      throw new Refusal(
        "ambiguous_target",
        "value fits several options. Click one.",
        publish(excerpts(best.slice(0, 8))),
      );
    }
    if (filter?.isConnected && (filter as HTMLInputElement).value) yield* this.#type(filter, "");
    if (mayLack) return undefined;
    const listed = viewLinesOf(listsOf(this.field).slice(0, 1), 1_000);
    throw new Refusal("element_not_found", "the list is open, but has no such option.", publish(listed));
  }

  #filter(): Element | undefined {
    const inner = [this.field, ...listsOf(this.field)].flatMap((
      part,
    ) => [part, ...part.querySelectorAll("input")]);
    // A list that has just opened may have put the focus in a filter of its own.
    const focused = focusedElement();
    const isNew = focused && this.#bystanders && focused !== watcher.action?.start.focus;
    return [...inner, ...isNew ? [focused] : []].find((one) =>
      takesText(one) && !isReadOnly(one) && isShown(one)
    );
  }

  async *#type(filter: Element, text: string): AsyncGenerator<ChoiceStep> {
    focusText(filter as HTMLElement, true);
    yield { type: text };
  }

  /** A virtual list holds only the options that it has drawn. */
  async *#sweep(): AsyncGenerator<ChoiceStep> {
    const [list] = listsOf(this.field);
    const pane = list &&
      [list, ...list.querySelectorAll("div,ul"), ...lineage(list).drop(1).take(1)].find((one) =>
        one.scrollHeight > 2 * one.clientHeight && one.clientHeight > 32 &&
        getComputedStyle(one).overflowY !== "visible"
      );
    if (!pane) return;
    const scrollTo = async (top: number) => {
      pane.scrollTo({ top, behavior: "instant" });
      await nextFrame();
      await nextFrame();
      flushMutations();
    };
    const [start, drawn] = [pane.scrollTop, pane.textContent];
    await scrollTo(start > pane.scrollHeight / 2 ? 0 : pane.scrollHeight);
    const end = pane.textContent === drawn
      ? 0
      : Math.min(pane.scrollHeight, MOST_SCREENS * pane.clientHeight);
    for (let top = 0; top < end; top += pane.clientHeight) {
      await scrollTo(top);
      if (this.#best(RANKS.title).length) return;
      yield "wait";
    }
    await scrollTo(start);
  }

  async *#pick(option: Element): AsyncGenerator<ChoiceStep> {
    const icons = countIcons(option);
    const wasSelected = option.getAttribute("aria-selected") === "true";
    this.#shownAtPick = shownValues(this.field).join("\n");
    const { guard } = watcher.action!;
    const [text, wasStopped] = [option.textContent, guard.stopped];
    yield { click: handleOf(option) };
    // An option may draw a hint beside its text as the pointer arrives, which holds the first press back.
    if (guard.stopped && !wasStopped && option.isConnected && option.textContent === text) {
      guard.stopped = false;
      yield { click: handleOf(option) };
    }
    const current = () => this.#best(RANKS.caption)[0];
    let now = current();
    if (!now) return;
    // A mark that only the click showed to be a tick is put back.
    const isCleared = countIcons(now) < icons ||
      (wasSelected && now.getAttribute("aria-selected") === "false");
    if (isCleared && !this.#isShown()) {
      const cleared = countIcons(now);
      yield { click: handleOf(now) };
      now = current();
      this.#isTicked = now !== undefined && (countIcons(now) > cleared || now.ariaSelected === "true");
    } else this.#isTicked = isChosen(now, this.field) || countIcons(now) > icons;
  }

  /** A list that stays open covers the next field, and some save only as they close. */
  async *#close(): AsyncGenerator<ChoiceStep> {
    const { field } = this;
    const isOpen = () => !isStandingList(field) && (isExpanded(field) || listsOf(field).length > 0);
    // A box around its own list closes as it opened.
    if (isOpen() && listsOf(field).some((list) => contains(field, list))) yield { click: handleOf(field) };
    if (!isOpen()) return;
    const box = field.getBoundingClientRect();
    const hit = elementAt(pointIn(box));
    const hasBackdrop = hit && !contains(field, hit) && covers(hit.getBoundingClientRect(), { x: 1, y: 1 });
    // Escape could close a dialog around the field as well.
    if (hasBackdrop || !closest(field, (one) => DIALOG_ROLES.has(roleOf(one)))) {
      watcher.begin("keys");
      watcher.action!.guard.arm([], () => true);
      yield "escape";
    }
    if (isOpen()) await leave(field);
  }
}

/** Options may come by work that is not traced to the input, such as a render that an earlier field began. */
async function untilListed(isListed: () => boolean): Promise<void> {
  if (isListed()) return;
  await poll(() => (flushMutations(), isListed() || undefined), { timeoutMs: LATE_LIST_MS, everyMs: 50 });
  await pause();
  flushMutations();
}

async function leave(field: Element): Promise<void> {
  watcher.begin("keys", field, true);
  (focusedElement() as HTMLElement | undefined)?.blur();
  await pause();
}

let steps: AsyncGenerator<ChoiceStep> | undefined;
const choices = new WeakMap<Element, Map<string, Choice>>();

/** Undefined if the value was not set by choosing. */
export function holdsChoice(field: Element, value: string): boolean | undefined {
  return choices.get(field)?.get(value)?.isHeld();
}

export const CHOICE_METHODS = {
  beginChoice(handle: number, value: string): void {
    const choice = new Choice(elementOf(handle), value);
    watcher.begin("keys", choice.field, true);
    choices.set(choice.field, (choices.get(choice.field) ?? new Map()).set(value, choice));
    steps = choice.steps();
  },
  async nextChoiceStep(isAfterInput: boolean): Promise<ChoiceStep> {
    if (isAfterInput) await pause();
    flushMutations();
    return (await steps!.next()).value ?? "done";
  },
  /** Leaves a field whose text may be one of its options. A search box keeps the text, and gets the focus back. A select drops it. */
  async leaveSuggestions(
    handle: number,
    value: string,
    willSubmit: boolean,
  ): Promise<"none" | "kept" | "dropped"> {
    const field = elementOf(handle) as HTMLInputElement;
    choices.get(field)?.delete(value);
    await pause();
    flushMutations();
    const isEmptyList = offersNothing(field) && !openedWithFocus.has(field);
    if (!isEmptyList && !new Choice(field, value).isOffered()) {
      return !willSubmit && await dropsUnoffered(field) ? "dropped" : "none";
    }
    if (isPassing(field)) return "none";
    await leave(field);
    if (comparable(field.value) !== comparable(value)) return "dropped";
    focusText(field, true);
    return "kept";
  },
};

/** A select may open its list only for a key or a click. It is known by losing the text when it is left. */
async function dropsUnoffered(field: HTMLInputElement): Promise<boolean> {
  // One that opened for a single edit would go.
  if (
    !matches(field, "[role=combobox][aria-expanded=false]:not([aria-haspopup=dialog])") ||
    openedWithFocus.has(field)
  ) {
    return false;
  }
  const pattern = loosePattern(field.value);
  const before = new Set(holdersOf(pattern));
  await leave(field);
  flushMutations();
  const isTaken = holdersOf(pattern).some((holder) => holder !== field && !before.has(holder));
  if (!field.value && !isTaken) return true;
  if (field.isConnected) focusText(field, false);
  return false;
}
