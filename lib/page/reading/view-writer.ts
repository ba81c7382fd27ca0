import { describe } from "../dom/describe.ts";
import { areasOf } from "../dom/image-maps.ts";
import { labelsOf } from "../dom/labels.ts";
import { accessibleName } from "../dom/names.ts";
import { CONTROL_SELECTOR, DIALOG_ROLES, isControl, isNativeField, takesText } from "../dom/roles.ts";
import { hasPressListener, isListenedTo, shadowOf } from "../dom/tree.ts";
import {
  boxOf,
  cursorOf,
  isBlank,
  isInReach,
  isSeen,
  isTransparent,
  type Look,
  lookOf,
} from "../dom/visibility.ts";
import { BlockWriter, type Scope } from "./block-writer.ts";

/** A control with more text than this is shown by its content, so that none of it is cut. */
const LONGEST_CAPTION = 150;
const TALLEST_LINE = 90;
const SURFACE_ROLES = new Set(["iframe", "canvas", "video", "audio"]);
const GAUGE_ROLES = new Set(["progressbar", "meter"]);

/** Writes the view that the model acts on: text, with every control in its place. */
export class ViewWriter extends BlockWriter {
  /** `heading` is a line in noracu's own words that comes first, if anything is written at all. */
  constructor(private heading?: string) {
    super();
  }

  override open(look: Look): boolean {
    if (this.heading) this.out.rule(this.heading);
    this.heading = undefined;
    return super.open(look);
  }

  override openPlain(look: Look): boolean {
    const mayAct = isListenedTo(look.element) ||
      (/pointer|grab/.test(cursorOf(look)) && cursorOf(look) !== cursorOf(look.parent!));
    return !this.heading && !mayAct && super.openPlain(look);
  }

  protected isOneLine(look: Look, role: string): boolean {
    const { element, display } = look;
    if (!element.firstElementChild) return false;
    const isRecord = role === "listitem" || display === "grid" ||
      (display === "flex" && look.style.flexDirection.startsWith("row"));
    if (!isRecord || element.childElementCount > 60) return false;
    // A calendar or a keypad is tall, but says little.
    const isBrief = boxOf(look).height < TALLEST_LINE ||
      (element.childElementCount > 8 && element.textContent!.length < 4 * element.childElementCount);
    return isBrief &&
      !element.querySelector(
        "ul,ol,table,pre,h1,h2,h3,h4,h5,h6,dialog,[role=dialog],[role=listbox],[role=menu]",
      );
  }

  protected bulletOf({ element }: Look, role: string, isOneLine: boolean): string | undefined {
    if (isOneLine || !element.firstElementChild) return undefined;
    return role === "listitem" || role === "article" || isCard(element) ? "* " : undefined;
  }

  protected writeElement(look: Look, role: string, scope: Scope): boolean {
    const { element } = look;
    if (isControl(element, role)) return this.#writeControl(look, role);
    if (SURFACE_ROLES.has(role)) {
      if (isSeen(look) && boxOf(look).height > 8) {
        this.out.add({ ...describe(element, role), hint: undefined });
      }
      // A frame's content follows its line.
      if (role === "iframe" && this.isBetweenLines) this.out.endLine();
      return false;
    }
    if (element instanceof HTMLLabelElement && element.control) {
      const { control } = element;
      if (control.checkVisibility({ visibilityProperty: true })) {
        return (scope.mutes = namesItsControl(element)), true;
      }
      // The label is all that is left of a field that the page took out of the layout.
      if (/^(checkbox|radio|file)$/.test((control as HTMLInputElement).type) && isSeen(look)) {
        this.out.add(describe(control));
        return scope.mutes = true;
      }
    }
    if (DIALOG_ROLES.has(role)) {
      if (isSeen(look)) this.#writeLabel(role, accessibleName(element));
    } else if (look.scrolls) this.#writeScroller(look);
    else if (this.wantsText && isClickable(look)) return this.#writeControl(look, "clickable");
    else if (role === "img" || GAUGE_ROLES.has(role)) {
      const name = this.wantsText && isSeen(look) && boxOf(look).height > 3 && accessibleName(element);
      const value = element.getAttribute("aria-valuenow") ?? element.getAttribute("value") ?? undefined;
      if (name || (name === "" && value)) this.out.add({ role, name, value });
      for (const area of areasOf(element)) if (isSeen(look)) this.out.add(describe(area));
      return element.localName !== "img" && !value;
    }
    return true;
  }

  #writeControl(look: Look, role: string): boolean {
    const { element } = look;
    const isField = isNativeField(element);
    if (!(isField ? isRealField(look) : isSeen(look) && !isBlank(look))) return !isField;
    const control = { ...describe(element, role === "clickable" ? undefined : role), role };
    if (isField || takesText(element)) {
      this.out.add(control);
      return false;
    }
    const hasMore = (element.firstElementChild !== null || shadowOf(element) !== undefined) &&
      (element.querySelector(INNER_CONTROLS) !== null || shadowOf(element)?.querySelector(INNER_CONTROLS));
    const hasInnerListener = role === "clickable" && element.childElementCount > 0 &&
      [...element.querySelectorAll("*")].slice(0, 60).some((inner) =>
        hasPressListener(inner) && inner.textContent !== element.textContent &&
        getComputedStyle(inner).cursor === "pointer"
      );
    const isWordy = control.name!.length > LONGEST_CAPTION ||
      (!control.name && element.textContent!.length > 40);
    if (hasMore || hasInnerListener || isWordy) {
      const isLabelled = element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby");
      // A wrapper that only passes clicks on to one control inside it adds nothing.
      if (role === "clickable" && hasMore && wrapsOneControl(element)) return true;
      this.out.add({
        ...control,
        name: isLabelled ? control.name : undefined,
        value: undefined,
        hint: undefined,
      });
      return true;
    }
    this.out.add(control);
    return false;
  }

  #writeLabel(role: string, name: string): void {
    this.out.add({ role, name });
    if (this.isBetweenLines) this.out.endLine();
  }

  #writeScroller({ element, style }: Look): void {
    if (style.visibility !== "visible") return;
    this.out.add({ element, role: "scrollable", name: element.getAttribute("aria-label") ?? undefined });
    if (this.isBetweenLines) this.out.endLine();
  }
}

const INNER_CONTROLS = CONTROL_SELECTOR.replace(
  "[role]",
  "iframe,[role=button],[role=link],[role=checkbox],[role=option],[role=menuitem],[role=treeitem],[role=textbox]",
);

function wrapsOneControl(element: Element): boolean {
  const inner = (shadowOf(element) ?? element).querySelector(INNER_CONTROLS);
  return shadowOf(element) !== undefined || inner?.textContent.trim() === element.textContent!.trim();
}

/** One of several like blocks that each take more than a line. */
function isCard(element: Element): boolean {
  const className = element.childElementCount > 1 && element.localName === "div" &&
    element.getAttribute("class");
  return Boolean(className) && element.firstElementChild!.localName !== "label" &&
    [element.previousElementSibling, element.nextElementSibling].some((other) =>
      other?.getAttribute("class") === className
    );
}

/** Pages hide a native field and draw their own in its place or in its label. */
export function isRealField(look: Look): boolean {
  const { element } = look;
  if (isSeen(look)) return true;
  const isOftenRestyled = /^(checkbox|radio|file|select-one|range)$/.test((element as HTMLInputElement).type);
  const hasSeenParent = look.parent !== undefined && !isTransparent(look.parent);
  if (isOftenRestyled && hasSeenParent && isInReach(look)) return true;
  // Search boxes in custom selects and code editors shrink or fade their field while it is empty.
  if (
    hasSeenParent && takesText(element) && element.hasAttribute("aria-autocomplete") &&
    isInReach(look.parent!)
  ) return true;
  return isOftenRestyled && labelsOf(element).some(isSeenElement);
}

export function isSeenElement(element: Element): boolean {
  const look = lookOf(element);
  return look !== undefined && isSeen(look);
}

/** Whether the label's text is already shown as the name of its control. */
function namesItsControl({ control, textContent }: HTMLLabelElement): boolean {
  return control !== null && textContent!.length < 400 &&
    !control.hasAttribute("aria-label") && !control.hasAttribute("aria-labelledby") &&
    accessibleName(control).length <= LONGEST_CAPTION;
}

/** An element that acts as a control without saying so. */
function isClickable(look: Look): boolean {
  const { element, parent } = look;
  if (!parent?.parent || element === document.body) return false;
  if (cursorOf(look) === "pointer") {
    if (cursorOf(parent) !== "pointer") return true;
  } else if (
    element.getAttribute("draggable") === "true" || cursorOf(look) === "grab" && cursorOf(parent) !== "grab"
  ) {
    return true;
  }
  // A listener on a large block is usually there on behalf of its descendants.
  const list = element.localName === "li"
    ? parent.element
    : element.localName === "tr" && parent.parent.element;
  const isHeard = hasPressListener(element) ||
    (list && (hasPressListener(list) || hasPressListener(parent.element)));
  return isHeard && boxOf(look).height < 200 &&
    !element.querySelector(`li,tr,${INNER_CONTROLS}`);
}
