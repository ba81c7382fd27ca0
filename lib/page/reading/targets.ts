// What a person would take for something to press, drag or drop on, whether or not the markup says so.
import { overlaps } from "../dom/boxes.ts";
import { faceOf } from "../dom/faces.ts";
import { imagesOf } from "../dom/image-maps.ts";
import { labelsOf } from "../dom/labels.ts";
import { pseudoStyles } from "../dom/pseudo-text.ts";
import { CHECKABLE_ROLES, isControl, isNativeField, roleOf, takesText } from "../dom/roles.ts";
import {
  childrenOf,
  closest,
  hasDropListener,
  hasPressListener,
  isElement,
  isText,
  lineage,
  matches,
  shadowOf,
} from "../dom/tree.ts";
import {
  boxOf,
  cursorOf,
  isBlank,
  isInReach,
  isSeen,
  isTransparent,
  type Look,
  lookAhead,
  lookOf,
  visibilityOfText,
} from "../dom/visibility.ts";
import { isEditorHelper, liesOverDrawing, surfaceOf } from "../editors/surface.ts";

/** What shows inside a control. */
export interface Contents {
  /** The outermost things that can be acted on by themselves. */
  targets: Look[];
  /** The holders of the texts that stand outside those. */
  texts: Look[];
  hasPicture: boolean;
  /** Parts that look clickable, and are only the control itself again. */
  echoes: Element[];
}

const HAND_CURSORS = /^(pointer|grab|move|all-scroll)$/;
const MOST_INNER = 400;
const MOST_IN_ZONE = 60;
const LARGEST_ICON = 32;
/** A listener on a taller block is usually there on behalf of its descendants. */
const TALLEST_LISTENER = 200;
const THICKEST_RULE = 7;

/** Pages hide a native field and draw their own in its place or in its label. */
export function isRealField(look: Look): boolean {
  const { element } = look;
  if (isEditorHelper(element)) return false;
  if (isSeen(look)) return true;
  if (isMirror(element)) return false;
  const isOftenRestyled = /^(checkbox|radio|file|select-one|range)$/.test((element as HTMLInputElement).type);
  const hasSeenParent = look.parent !== undefined && !isTransparent(look.parent);
  if ((isOftenRestyled || liesOverDrawing(element)) && hasSeenParent && isInReach(look)) return true;
  if (faceOf(look)) return true;
  // Search boxes in custom selects and code editors shrink or fade their field while it is empty.
  if (
    hasSeenParent && takesText(element) && element.hasAttribute("aria-autocomplete") &&
    isInReach(look.parent!)
  ) return true;
  return isOftenRestyled && labelsOf(element).some(isSeenElement);
}

/** A widget that is a checkbox or radio itself keeps a native one only for its form. */
export function isMirror(field: Element): boolean {
  return matches(field, "[type=checkbox],[type=radio]") &&
    (matches(field, "[aria-hidden=true][tabindex='-1']") && !labelsOf(field).length ||
      lineage(field).drop(1).take(3).some((outer) => /^(checkbox|radio|switch)$/.test(roleOf(outer))));
}

export function isSeenElement(element: Element): boolean {
  const look = lookOf(element);
  return look !== undefined && isSeen(look);
}

export function isShown(element: Element, known?: Map<Element, Look | undefined>): boolean {
  if (element instanceof HTMLAreaElement) return imagesOf(element).some(isSeenElement);
  const look = lookOf(surfaceOf(element) ?? element, known);
  if (!isNativeField(element)) {
    return look !== undefined &&
      (isSeen(look)
        ? !(isControl(element) && isBlank(look))
        : isControl(element) && faceOf(look) !== undefined);
  }
  return look ? isRealField(look) : /^(checkbox|radio|file)$/.test(element.type) && !isMirror(element) &&
    labelsOf(element).some(isSeenElement);
}

/** Whether the pointer turns into a hand on entering the element. */
export function startsHandCursor(look: Look): boolean {
  return HAND_CURSORS.test(cursorOf(look)) && cursorOf(look) !== cursorOf(look.parent!);
}

/** Whether something that is no control by its role acts as one. */
export function isClickable(look: Look): boolean {
  const cue = cueOf(look);
  return cue === "listener" ? !holdsControls(look) : cue !== undefined;
}

function cueOf(look: Look): "hand" | "listener" | undefined {
  const { element, parent } = look;
  if (!parent?.parent || element === document.body) return undefined;
  const cue = startsHandCursor(look) || element.getAttribute("draggable") === "true"
    ? "hand"
    : (hasPressListener(element) || isHeardByItsList(look)) && boxOf(look).height < TALLEST_LISTENER &&
        look.style.pointerEvents !== "none"
    ? "listener"
    : undefined;
  return cue && !isDecoration(look) ? cue : undefined;
}

function holdsControls(look: Look): boolean {
  const { targets, texts } = contentsOf(look);
  // A label stands for a box that the page took out of the layout.
  return targets.some(({ element }) => isControl(element) || /^(li|tr)$/.test(element.localName)) ||
    texts.some(({ element }) => matches(element, "label,label *") && isBoxLabel(element));
}

function isBoxLabel(part: Element): boolean {
  const { control } = closest(part, (one) => one.localName === "label") as HTMLLabelElement;
  return control !== null && matches(control, "[type=checkbox],[type=radio]");
}

/** Lists hear their rows' clicks in one place. A listener further out counts only if the text cannot be selected. */
function isHeardByItsList({ element, parent, style }: Look): boolean {
  if (element.localName !== "li" && element.localName !== "tr") return false;
  return hasPressListener(parent!.element) ||
    (hasPressListener(parent!.parent!.element) &&
      (element.localName === "tr" || style.userSelect === "none"));
}

/** A rule, a sash, a bar itself, or the drawing that stands in for the field beside it. */
function isDecoration(look: Look): boolean {
  const { element } = look;
  if (/^(separator|toolbar)$/.test(element.getAttribute("role") ?? "")) return true;
  if (/\S/.test(element.textContent) || element.hasAttribute("aria-label") || element.hasAttribute("title")) {
    return false;
  }
  if (element.localName === "li" && /^(presentation|none)$/.test(element.role ?? "")) return true;
  const box = boxOf(look);
  const [short, long] = [Math.min(box.width, box.height), Math.max(box.width, box.height)];
  const field = element.previousElementSibling;
  return [look, look.parent!].some((one) => cursorOf(one).endsWith("-resize")) ||
    (short > 0 && short <= THICKEST_RULE && long > 4 * short) ||
    (field instanceof HTMLInputElement && /^(checkbox|radio)$/.test(field.type) &&
      overlaps(field.getBoundingClientRect(), box, 2));
}

/** A place to drop on that holds nothing else to aim at. */
export function isDropZone(look: Look): boolean {
  const { element, style } = look;
  if (look.isInline || !look.parent?.parent) return false;
  // Frameworks hear drops at their root, which leaves only the dashed frame to go by.
  const mayTakeDrops = hasDropListener(element) ||
    (!element.firstElementChild && !element.firstChild?.nodeValue?.trim() &&
      style.borderLeftStyle === "dashed");
  if (!mayTakeDrops || !isSeen(look) || Math.min(boxOf(look).width, boxOf(look).height) < 8) return false;
  if (element.getElementsByTagName("*")[MOST_IN_ZONE] || element.querySelector("li")) return false;
  const { targets, texts } = contentsOf(look);
  return !targets.length && texts.length < 3;
}

/** Asks for no styles, so that the ordinary link or button costs next to nothing. */
export function mayHoldTargets(element: Element, role: string): boolean {
  if (shadowOf(element)) return true;
  if (!element.firstElementChild) return false;
  if (role !== "link" && role !== "button") return true;
  for (let inner: Element | null = element.firstElementChild; inner; inner = inner.nextElementSibling) {
    if (inner.localName === "slot" || hasPressListener(inner) || isDeclaredTarget(inner)) return true;
    if (inner.localName !== "svg" && mayHoldTargets(inner, role)) return true;
  }
  return false;
}

const contents = new WeakMap<Look, Contents>();

export function contentsOf(host: Look): Contents {
  if (contents.has(host)) return contents.get(host)!;
  const found: Contents = { targets: [], texts: [], hasPicture: false, echoes: [] };
  contents.set(host, found);
  const isTab = roleOf(host.element) === "tab";
  let left = MOST_INNER;
  // Reading a wrapper's contents a second time would double the work at each level of nesting.
  const takeIn = ({ targets, texts, hasPicture }: Contents) => {
    found.targets.push(...targets);
    found.texts.push(...texts);
    found.hasPicture ||= hasPicture;
  };
  const visit = (parent: Look) => {
    for (const child of childrenOf(parent.element)) {
      if (isText(child) && /\S/.test(child.data) && visibilityOfText(child, parent) === "seen") {
        found.texts.push(parent);
      }
      const look = isElement(child) && left-- > 0 && lookAhead(child, parent);
      if (!look) continue;
      const kind = kindWithin(look, host);
      if (kind === "echo") found.echoes.push(look.element);
      // Tab strips hear all clicks in one place, so a close icon has only its position to show for it.
      if (kind === "target" || (isTab && found.texts.length && isIcon(look))) found.targets.push(look);
      else if (kind === "wrapper") takeIn(contentsOf(look));
      else if (/^(img|svg|canvas|video)$/.test(look.element.localName)) found.hasPicture ||= isSeen(look);
      else if (!isNativeField(look.element)) visit(look);
    }
  };
  visit(host);
  return found;
}

function isDeclaredTarget(element: Element): boolean {
  const role = roleOf(element);
  return isControl(element, role) || role === "iframe";
}

function kindWithin(look: Look, host: Look): "target" | "echo" | "wrapper" | undefined {
  const { element } = look;
  if (isNativeField(element)) return isRealField(look) ? "target" : undefined;
  if (isDeclaredTarget(element)) return isSeen(look) || faceOf(look) ? "target" : undefined;
  if (!cueOf(look) || !isSeen(look)) return undefined;
  const [inner, outer] = [boxOf(look), boxOf(host)];
  const text = element.textContent.trim();
  const fillsHost = inner.width * inner.height >= 0.6 * outer.width * outer.height;
  const isOwnDrawing = element.getRootNode() === shadowOf(host.element) &&
    CHECKABLE_ROLES.has(roleOf(host.element));
  if (isOwnDrawing) return "echo";
  const isEcho = text
    ? text === host.element.textContent.trim() || (fillsHost && isControl(host.element))
    : fillsHost;
  return isEcho ? "echo" : isClickable(look) ? "target" : "wrapper";
}

function isIcon(look: Look): boolean {
  const { element } = look;
  const { width, height } = boxOf(look);
  return Math.max(width, height) <= LARGEST_ICON && Math.min(width, height) > THICKEST_RULE &&
    /^[\s×✕✖]*$/.test(element.textContent) && isSeen(look) &&
    (element.hasAttribute("title") || element.hasAttribute("aria-label") || element.localName === "svg" ||
      element.localName === "i" || /\S/.test(element.textContent) || (width >= 12 && isPainted(look)));
}

function isPainted({ element, style }: Look): boolean {
  return style.backgroundImage !== "none" || !style.backgroundColor.endsWith(", 0)") ||
    pseudoStyles(element).length > 0;
}
