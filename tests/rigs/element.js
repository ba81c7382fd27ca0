// An accessibility element of the simulated Mac. Plain JavaScript, so that it also loads under `jsc`.

const GAP = 6;
const TITLE_BAR = 28;
let lastId = 0;

/**
 * Options whose names start with `AX` are attributes: values, or functions that give them. The others:
 * - `actions`, `setters`: functions by action or attribute name.
 * - `flow` ("row"), `size` ([width, height]), `at` ([x, y] in the parent): layout.
 * - `onClick`, `onWheel`, `onDrop`, `onText`, `onKey`: physical input, which bubbles.
 * - `layer`, `clickThrough`, `pixels`, `onInput`: for an element that is a window of the window server.
 */
export class Element {
  #role;
  id = ++lastId;
  attributes = {};
  actions = {};
  setters = {};
  children = [];
  frame = { x: 0, y: 0, width: 0, height: 0 };

  constructor(role, options = {}, children = []) {
    this.attributes.AXRole = this.#role = role;
    for (const [name, value] of Object.entries(options)) {
      (name.startsWith("AX") ? this.attributes : this)[name] = value;
    }
    this.add(...children);
  }

  get role() {
    return typeof this.attributes.AXRole === "string" ? this.attributes.AXRole : this.#role;
  }

  get label() {
    return this.get("AXTitle") || this.get("AXDescription") || this.get("AXTitleUIElement")?.get("AXValue") ||
      (this.role === "AXStaticText" ? this.get("AXValue") : "") || "";
  }

  /** Itself, then its ancestors. */
  get chain() {
    return [this, ...this.parent?.chain ?? []];
  }

  /** Undefined once the element is out of every tree. */
  get app() {
    return this.chain.at(-1).owner;
  }

  /** The window of the window server that draws it. */
  get surface() {
    return this.chain.find((element) => element.windowId !== undefined);
  }

  get(name) {
    if (Object.hasOwn(this.attributes, name)) {
      const value = this.attributes[name];
      return typeof value === "function" ? value(this) : value;
    }
    if (name === "AXFocused") return this.app?.focus === this;
    return { AXChildren: this.children, AXParent: this.parent, AXFrame: this.frame }[name];
  }

  set(name, value) {
    this.attributes[name] = value;
    return this;
  }

  add(...children) {
    for (const child of children) child.parent = this;
    this.children.push(...children);
    return this;
  }

  remove() {
    this.parent?.children.splice(this.parent.children.indexOf(this), 1);
    this.parent = undefined;
  }

  replaceChildren(...children) {
    for (const child of [...this.children]) child.remove();
    return this.add(...children);
  }

  *descendants() {
    for (const child of this.children) yield* [child, ...child.descendants()];
  }

  /** The first descendant with this label or identifier. */
  find(label, role) {
    for (const element of this.descendants()) {
      const isNamed = element.label === label || element.get("AXIdentifier") === label;
      if (isNamed && (!role || element.role === role)) return element;
    }
    throw new Error(`the scene has no ${role ?? "element"} ${label}`);
  }

  /** Places it and all that it holds. Windows, sheets and open menus keep the place that they were given. */
  layOut(x = this.frame.x, y = this.frame.y) {
    const isRow = this.flow === "row";
    const inset = this.windowId === undefined || isRow ? 0 : 10;
    let along = this.role === "AXWindow" && !isRow ? TITLE_BAR : 0;
    let across = 0;
    for (const child of this.children) {
      if (child.windowId !== undefined) child.layOut();
      else if (child.role === "AXMenu") child.frame = { x: 0, y: 0, width: 0, height: 0 };
      else if (child.at) child.layOut(x + child.at[0], y + child.at[1]);
      else {
        child.layOut(x + inset + (isRow ? along : 0), y + inset + (isRow ? 0 : along - (this.scrollY ?? 0)));
        along += (isRow ? child.frame.width : child.frame.height) + GAP;
        across = Math.max(across, isRow ? child.frame.height : child.frame.width);
      }
    }
    const fitted = isRow ? [along - GAP, across] : [across + 2 * inset, along - GAP + 2 * inset];
    const [width, height] = this.size ?? (across ? fitted : [28 + 8 * String(this.label).length, 22]);
    this.frame = { x, y, width, height };
  }

  covers({ x, y }) {
    const { frame } = this;
    return x >= frame.x && y >= frame.y && x < frame.x + frame.width && y < frame.y + frame.height;
  }

  /** The deepest element of this window at a point. Later siblings lie on top. */
  elementAt(point) {
    const child = this.children.findLast((one) => one.windowId === undefined && one.covers(point));
    return child?.elementAt(point) ?? this;
  }
}
