import type { AxNode, Limits } from "../lib/desktop/native/engine-protocol.ts";
import type { Rect } from "../lib/desktop/native/geometry.ts";
import {
  attributes,
  countOf,
  Element,
  Failure,
  firstOf,
  isSettable,
  pidOf,
  READ_TIMEOUT_S,
  type Value,
  windowIdOf,
} from "./bridge.ts";
import { refOf } from "./references.ts";

const USUAL_NODES = 1_200;
const WALK_MS = 6_000;
const SPARE = { nodes: 400, ms: 1_000 };
const DEEPEST = 200;
/** Of a table that has rows but calls none of them visible. */
const FIRST_ROWS = 30;
const USUAL_TEXT = 2_000;

const COMMON = ["AXRole", "AXSubrole", "AXTitle", "AXDescription", "AXHelp", "AXIdentifier", "AXFrame"]
  .concat("AXEnabled", "AXFocused", "AXSelected", "AXExpanded");
/** `AXFrame` is in no header, so these stand in where an app lacks it. */
export const PLACE = ["AXPosition", "AXSize"];
const FIELD = ["AXValue", "AXTitleUIElement", "AXPlaceholderValue"];
const RANGE = ["AXValue", "AXTitleUIElement", "AXMinValue", "AXMaxValue"];
const MENU_ITEM = ["CmdChar", "CmdVirtualKey", "CmdGlyph", "CmdModifiers", "MarkChar"]
  .map((name) => `AXMenuItem${name}`);

/** What a second message asks for, once the first has shown that the element is no secure field. */
const BY_ROLE = new Map<string, string[]>(
  Object.entries({
    "StaticText Heading DisclosureTriangle ScrollBar Unknown": ["AXValue"],
    "TextField TextArea ComboBox DateTimeArea DateField TimeField PopUpButton CheckBox RadioButton ColorWell":
      FIELD,
    "Slider Incrementor ProgressIndicator LevelIndicator": RANGE,
    "Link WebArea": ["AXURL"],
    Row: ["AXIndex", "AXDisclosing", "AXDisclosureLevel"],
    MenuItem: [...MENU_ITEM, "AXValue"],
  }).flatMap(([roles, names]) => roles.split(" ").map((role) => [`AX${role}`, names] as const)),
);

/** Touching a row that is off screen makes the app build it, at up to half a second each. */
const VISIBLE = new Map([
  ["AXTable", ["AXHeader", "AXVisibleRows"]],
  ["AXOutline", ["AXHeader", "AXVisibleRows"]],
  ["AXList", ["AXVisibleChildren"]],
  ["AXGrid", ["AXVisibleChildren"]],
]);
const LEAVES = ["AXScrollBar", "AXSlider", "AXColumn", "AXRuler", "AXValueIndicator"];
/** AppKit lists these after a window's content, and they are read even when that has used up the budget. */
const ALWAYS_READ: Value[] = ["AXToolbar", "AXSheet"];

/** One reading of a tree, within one budget. */
export class Walk {
  /** Whether a budget ran out anywhere. */
  cut = false;
  #left: number;
  #started = Date.now();
  #end = this.#started + WALK_MS;
  #seen = new Set<string>();

  constructor(private readonly limits: Limits = {}, private readonly longestText = USUAL_TEXT) {
    this.#left = limits.maxNodes ?? USUAL_NODES;
  }

  get size(): number {
    return this.#seen.size;
  }

  root(element: Element): AxNode {
    if (this.cut) this.#replenish();
    return this.#read(element, refOf(element), { depth: 0, inWeb: false });
  }

  /** One huge window must not hide the menu or dialog over it. */
  #replenish(): void {
    this.#left = Math.max(this.#left, SPARE.nodes);
    this.#end = Math.min(Math.max(this.#end, Date.now() + SPARE.ms), this.#started + WALK_MS + 2 * SPARE.ms);
  }

  #read(element: Element, ref: string, parent: Parent): AxNode {
    const { depth, inWeb } = parent;
    this.#left--;
    this.#seen.add(ref);
    const descends = depth < (this.limits.depth ?? DEEPEST);
    // Tables live in scroll areas, and just listing the children of a long one is slow.
    const listsEarly = descends && parent.role !== undefined && parent.role !== "AXScrollArea";
    const values = attributes(element, [
      ...COMMON,
      ...(listsEarly ? ["AXChildren"] : []),
      ...(inWeb ? ["AXEditableAncestor"] : []),
    ]);
    const role = textOf(values.AXRole) ?? "AXUnknown";
    const isSecure = role === "AXSecureTextField" || values.AXSubrole === "AXSecureTextField";
    const hasChildren = descends && !isSecure && !LEAVES.includes(role) &&
      // SwiftUI puts links and list items inside a text. A web page puts only the same text there, line by line.
      !(role === "AXStaticText" && inWeb);
    const visible = hasChildren && !inWeb ? VISIBLE.get(role) : undefined;
    const more = [
      ...(isSecure ? FIELD.slice(1) : BY_ROLE.get(role) ?? []),
      ...(visible ?? (hasChildren && !listsEarly ? ["AXChildren"] : [])),
      ...(values.AXFrame ? [] : PLACE),
    ];
    if (more.length) Object.assign(values, attributes(element, more));

    const node = describe(ref, role, values, this.longestText);
    const pid = pidOf(element);
    if (pid !== parent.pid) node.pid = pid;
    if (role === "AXWindow" || role === "AXSheet") node.windowId = windowIdOf(element);
    node.editable =
      (role === "AXWebArea"
        ? isSettable(element, "AXValue")
        : role === "AXGroup" && elementsOf(values.AXEditableAncestor).some((one) => refOf(one) === ref)) ||
      undefined;
    if (!hasChildren) return node;

    const children = visible ? visibleChildren(element, node, values) : elementsOf(values.AXChildren);
    const isPage = role === "AXWebArea" && !inWeb;
    const left = this.#left;
    // A page has a budget of its own, so that it hides neither the next page nor the app's controls.
    if (isPage) this.#left = this.limits.maxNodes ?? USUAL_NODES;
    this.#readChildren(node, children, { role, pid, depth: depth + 1, inWeb: inWeb || isPage });
    if (isPage) this.#left = left;
    return node;
  }

  #readChildren(node: AxNode, children: Element[], parent: Parent): void {
    const isWindow = node.role === "AXWindow";
    for (const child of children) {
      const ref = refOf(child);
      // Trees can hold cycles.
      if (this.#seen.has(ref)) continue;
      const left = this.#left;
      const isSpent = left <= 0 || Date.now() > this.#end;
      if (isSpent) {
        this.cut = node.cut = true;
        if (!isWindow) break;
        if (!ALWAYS_READ.includes(tolerating(() => attributes(child, ["AXRole"]).AXRole))) continue;
        this.#replenish();
      }
      const read = tolerating(() => this.#read(child, ref, parent));
      if (read) node.children.push(read);
      if (isSpent) this.#left = 0;
    }
    if (isWindow) {
      node.children.sort((a, b) => Number(b.role === "AXToolbar") - Number(a.role === "AXToolbar"));
    }
  }
}

interface Parent {
  role?: string;
  pid?: number;
  depth: number;
  inWeb: boolean;
}

/** Some lists and tables call nothing visible although they show something. */
function visibleChildren(element: Element, node: AxNode, values: Record<string, Value>): Element[] {
  const { AXHeader, AXVisibleRows, AXVisibleChildren, AXChildren } = values;
  if (Array.isArray(AXVisibleRows)) {
    node.rowCount = countOf(element, "AXRows");
    const isHidden = !AXVisibleRows.length && node.rowCount;
    return elementsOf([AXHeader, ...isHidden ? firstOf(element, "AXRows", FIRST_ROWS) : AXVisibleRows]);
  }
  const shown = elementsOf(AXVisibleChildren);
  return shown.length ? shown : elementsOf(AXChildren ?? attributes(element, ["AXChildren"]).AXChildren);
}

/** Undefined for an element that vanished or is broken. An app that hangs is still a failure. */
export function tolerating<T>(read: () => T): T | undefined {
  const started = Date.now();
  try {
    return read();
  } catch (error) {
    const hung = Date.now() - started > READ_TIMEOUT_S * 500;
    if (!(error instanceof Failure) || error.code === "accessibility_denied") throw error;
    if (error.code === "no_answer" && hung) throw error;
  }
}

function describe(ref: string, role: string, values: Record<string, Value>, longestText: number): AxNode {
  const { AXValue: value, AXTitleUIElement: label, AXMenuItemCmdModifiers: modifiers } = values;
  const short = (text: Value) => textOf(text)?.slice(0, USUAL_TEXT);
  const shortcut = {
    character: textOf(values.AXMenuItemCmdChar),
    virtualKey: numberOf(values.AXMenuItemCmdVirtualKey),
    glyph: numberOf(values.AXMenuItemCmdGlyph) || undefined,
    modifiers: numberOf(modifiers) ?? 0,
  };
  return {
    ref,
    role,
    subrole: short(values.AXSubrole),
    title: short(values.AXTitle),
    description: short(values.AXDescription),
    help: short(values.AXHelp),
    identifier: short(values.AXIdentifier),
    frame: frameOf(values),
    enabled: flagOf(values.AXEnabled),
    focused: flagOf(values.AXFocused) || undefined,
    selected: flagOf(values.AXSelected) || undefined,
    expanded: flagOf(values.AXDisclosing ?? values.AXExpanded),
    value: typeof value === "string" ? value.slice(0, longestText) : numberOf(value),
    length: typeof value === "string" && value.length > longestText ? value.length : undefined,
    placeholder: short(values.AXPlaceholderValue),
    url: short(values.AXURL),
    min: numberOf(values.AXMinValue),
    max: numberOf(values.AXMaxValue),
    labelRef: label instanceof Element ? refOf(label) : undefined,
    shortcut: shortcut.character || shortcut.virtualKey || shortcut.glyph ? shortcut : undefined,
    mark: short(values.AXMenuItemMarkChar),
    rowIndex: numberOf(values.AXIndex),
    level: numberOf(values.AXDisclosureLevel),
    children: [],
  };
}

export function textOf(value: Value): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}

export function flagOf(value: Value): boolean | undefined {
  return typeof value === "number" ? value !== 0 : undefined;
}

export function frameOf({ AXFrame, AXPosition, AXSize }: Record<string, Value>): Rect | undefined {
  const { x, y, width, height } = Object.assign({}, AXPosition, AXSize, AXFrame) as Partial<Rect>;
  return x === undefined || width === undefined ? undefined : { x, y: y!, width, height: height! };
}

export function elementsOf(value: Value): Element[] {
  return [value].flat(1).filter((one) => one instanceof Element);
}

export function numberOf(value: Value): number | undefined {
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}
