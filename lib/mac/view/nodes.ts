import type { Item } from "../../core/content.ts";
import type { AxNode } from "../../desktop/native/engine-protocol.ts";
import { shortcutOf, spell } from "../../desktop/shortcuts.ts";

/** By subrole, then by role, without the `AX`. Others are shown in lower case. */
const WEB_ROLES = new Map(Object.entries({
  Switch: "switch",
  TabButton: "tab",
  SearchField: "searchbox",
  SecureTextField: "textbox",
  StaticText: "text",
  TextField: "textbox",
  TextArea: "textbox",
  PopUpButton: "combobox",
  MenuButton: "button",
  DisclosureTriangle: "button",
  DockItem: "button",
  RadioButton: "radio",
  DateTimeArea: "datefield",
  Incrementor: "spinbutton",
  ProgressIndicator: "progressbar",
  BusyIndicator: "progressbar",
  LevelIndicator: "meter",
  Image: "img",
  Outline: "tree",
  MenuBarItem: "menu",
  Sheet: "dialog",
  Popover: "dialog",
  ApplicationDialog: "dialog",
  ApplicationAlertDialog: "dialog",
  WebArea: "document",
  Unknown: "group",
}));

const WINDOW_BUTTONS = new Map(Object.entries({
  AXCloseButton: "close window",
  AXMinimizeButton: "minimize",
  AXZoomButton: "zoom",
  AXFullScreenButton: "full screen",
}));
const TEXT_INPUTS = ["AXTextField", "AXTextArea", "AXComboBox", "AXSecureTextField"];
const TOGGLES = ["checkbox", "switch", "radio", "tab"];
const VALUED = "textbox searchbox combobox slider spinbutton progressbar meter datefield timefield colorwell"
  .split(" ");
const CONTROLS = [...TOGGLES, ...VALUED, "button", "link", "menuitem", "option"];
const SHOWN_VALUE = 400;

/** An element of one reading, in its tree. */
export class Node {
  readonly children: Node[];
  /** The web's word for it, where one fits. */
  readonly role: string;
  /** The text that labels it, once the whole tree is known. */
  label?: Node;

  constructor(readonly ax: AxNode, readonly parent?: Node) {
    const [subrole, role] = [ax.subrole, ax.role].map((name = "") => name.replace(/^AX/, ""));
    // An app chooses its roles, and this word goes into replies unescaped.
    this.role = roleByPlace(ax, parent) ?? (subrole !== "Unknown" ? WEB_ROLES.get(subrole!) : undefined) ??
      WEB_ROLES.get(role!) ??
      (role!.toLowerCase().replace(/[^a-z]/g, "").slice(0, 24) || "group");
    this.children = ax.children.map((child) => new Node(child, this));
  }

  /** From a hit test: the element, then its ancestors. */
  static fromChain(chain: AxNode[]): Node | undefined {
    return chain.reduceRight<Node | undefined>((parent, ax) => new Node(ax, parent), undefined);
  }

  /** Itself, then its ancestors. */
  get chain(): Node[] {
    return [this, ...this.parent?.chain ?? []];
  }

  /** The names from the top down to itself, as in File > Export. */
  get path(): string[] {
    return this.chain.map(({ name }) => name).filter(Boolean).reverse();
  }

  closest(...roles: string[]): Node | undefined {
    return roles.includes(this.ax.role) ? this : this.parent?.closest(...roles);
  }

  /** Itself, then all that it holds, in reading order. */
  all(found: Node[] = []): Node[] {
    found.push(this);
    for (const child of this.children) child.all(found);
    return found;
  }

  get isTextInput(): boolean {
    return TEXT_INPUTS.includes(this.ax.role);
  }

  /** Also an editable page, and a page's number field, which has the role of a stepper. */
  get takesText(): boolean {
    return this.isTextInput || this.ax.editable === true ||
      (this.role === "spinbutton" &&
        this.closest("AXWebArea", "AXDateField", "AXTimeField")?.role === "document");
  }

  /** A page's list of choices, as against a list of content. */
  get isListBox(): boolean {
    return this.ax.role === "AXList" && !/ContentList|De\w+List/.test(this.ax.subrole ?? "") &&
      this.closest("AXWebArea") !== undefined;
  }

  /** The process that draws it. */
  get pid(): number | undefined {
    return this.ax.pid ?? this.parent?.pid;
  }

  get isSecure(): boolean {
    return this.ax.subrole === "AXSecureTextField" || this.ax.role === "AXSecureTextField";
  }

  get isToggle(): boolean {
    return TOGGLES.includes(this.role);
  }

  /** AppKit tables show their cells in text fields. Until one is being edited, it is just text. */
  get isText(): boolean {
    return this.role === "text" ||
      (this.ax.role === "AXTextField" && !this.ax.focused && !this.isSecure && this.isCellField);
  }

  get isCellField(): boolean {
    return this.isTextInput && this.closest("AXRow") !== undefined && !this.closest("AXWebArea");
  }

  get isControl(): boolean {
    return (CONTROLS.includes(this.role) || this.ax.role === "AXMenuBarItem") && !this.isText &&
      !this.ax.editable;
  }

  get isWindowButton(): boolean {
    return WINDOW_BUTTONS.has(this.ax.subrole ?? "");
  }

  get isDialog(): boolean {
    return this.role === "dialog" || (this.ax.role === "AXWindow" && /Dialog$/.test(this.ax.subrole ?? ""));
  }

  /** A pop-up or context menu, as against one of the menu bar. */
  get isPopUpMenu(): boolean {
    return this.ax.role === "AXMenu" && !this.closest("AXMenuBar");
  }

  /** The name that the app gave it. */
  get ownName(): string {
    const { title, description, value, subrole = "" } = this.ax;
    const isNamedByValue = this.isText ||
      (/^(option|menuitem)$/.test(this.role) && typeof value === "string");
    const said = isNamedByValue && value !== undefined ? String(value) : "";
    return oneLine(
      WINDOW_BUTTONS.get(subrole) ?? (said || title || description || this.label?.ownName || ""),
    );
  }

  get name(): string {
    if (this.role === "row") return this.texts()[0] ?? this.ownName;
    if (this.ax.editable) return this.ownName;
    if (this.ownName || this.isTextInput) return this.ownName || oneLine(this.ax.placeholder ?? "");
    return this.isControl || this.role === "heading" ? this.texts().join(" ") : "";
  }

  /** What the model can tell it by when it has no name. */
  get clue(): string | undefined {
    const { help, identifier } = this.ax;
    return help ?? (identifier?.startsWith("_") ? undefined : identifier);
  }

  /** The text inside it, without the captions of its buttons and the values of its fields. */
  texts(): string[] {
    return this.children.flatMap((child): string[] => {
      // A page's tree puts a row's children inside it.
      if (
        child.ax.role === "AXMenu" ||
        (child.role === "row" && this.closest("AXRow", "AXTable")?.role === "row")
      ) {
        return [];
      }
      if (child.isText || child.role === "link" || child.role === "option") {
        return child.name ? [child.name] : child.texts();
      }
      if (child.isControl) {
        return child.isCellField && !child.isSecure ? [oneLine(String(child.ax.value ?? ""))] : [];
      }
      const inner = child.texts();
      return inner.length || child.role === "img" || !child.ownName ? inner : [child.ownName];
    });
  }

  item(): Item {
    const { value, url, length = String(value ?? "").length } = this.ax;
    const name = this.name;
    const shortcut = shortcutOf(this.ax);
    const isValued = VALUED.includes(this.role) && !this.isText && value !== undefined && value !== "";
    return {
      role: this.isText ? "text" : this.role,
      name: name || undefined,
      value: isValued ? typeof value === "number" ? String(Number(value.toFixed(3))) : value : undefined,
      // The length shows an edit beyond the part of the value that a view has room for.
      states: [...this.#states(), ...(isValued && length > SHOWN_VALUE ? [`${length} chars`] : [])],
      hint: shortcut ? spell(shortcut) : name ? undefined : this.clue ?? url,
    };
  }

  #states(): string[] {
    const { role, value, enabled, focused, selected, expanded, mark, rowCount } = this.ax;
    const on = Number(value);
    const hasTick = this.isToggle || (typeof value === "number" && this.role === "menuitem");
    const rows = this.children.flatMap((child) => child.ax.rowIndex ?? []);
    return flagsOn({
      checked: (hasTick && this.role !== "tab" && on === 1) || mark,
      mixed: hasTick && on === 2,
      selected: (this.role === "tab" && on === 1) || (selected && !this.isToggle && role !== "AXMenuBarItem"),
      expanded: expanded || (role === "AXDisclosureTriangle" && on === 1) ||
        (role === "AXMenuBarItem" && selected),
      collapsed: role === "AXDisclosureTriangle" && on === 0,
      disabled: enabled === false && this.isControl,
      secure: this.isSecure,
      focused: focused && this.takesText,
      [`rows ${rows[0]! + 1}-${rows.at(-1)! + 1} of ${rowCount}`]: rows.length &&
        rows.length < (rowCount ?? 0),
    });
  }
}

/** Roles that Chromium tells only by where an element stands. */
function roleByPlace({ role, editable }: AxNode, parent?: Node): string | undefined {
  if (editable) return "textbox";
  if (role === "AXRadioButton" && parent?.ax.role === "AXTabGroup" && parent.closest("AXWebArea")) {
    return "tab";
  }
  if (role !== "AXStaticText" && role !== "AXMenuItem") return undefined;
  // Options may stand in a group.
  return (parent?.ax.subrole === "AXApplicationGroup" ? parent.parent : parent)?.isListBox
    ? "option"
    : undefined;
}

/** The names whose values are truthy. */
export function flagsOn(flags: Record<string, unknown>): string[] {
  return Object.keys(flags).filter((name) => flags[name]);
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
