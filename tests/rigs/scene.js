// The simulated Mac: apps, windows, z-order, focus, the pasteboard and faults. Tests read and change it directly.
import { Clock } from "./clock.js";
import { Element } from "./element.js";

const MENU_BAR = 24;

export class App {
  hidden = false;
  /** Answers no accessibility message and handles no event. */
  hung = false;
  regular = true;
  frameworks = [];
  /** All that reached it: actions, written attributes and events. */
  received = [];

  constructor(scene, options) {
    Object.assign(this, { scene, pid: ++scene.lastPid, path: `/Applications/${options.name}.app` }, options);
    const windows = () => scene.stack.filter((one) => one.parent === this.element && one.role === "AXWindow");
    this.element = new Element("AXApplication", {
      owner: this,
      AXTitle: this.name,
      AXWindows: () => windows().filter((window) => !window.otherSpace && !window.unlisted),
      AXMainWindow: () => this.mainWindow,
      AXFocusedWindow: () =>
        this.mainWindow?.children.find((one) => one.role === "AXSheet") ?? this.mainWindow,
      AXFocusedUIElement: () => this.focus?.app ? this.focus : undefined,
      AXMenuBar: () => this.menuBar,
      AXExtrasMenuBar: () => this.extrasBar,
    });
  }

  get windows() {
    return this.element.children.filter((child) => child.role === "AXWindow");
  }

  get mainWindow() {
    return this.scene.stack.find((one) =>
      this.windows.includes(one) && !one.layer && !one.get("AXMinimized")
    );
  }

  /** `menus` are menu bar items, and the first is the Apple menu. */
  setMenuBar(...menus) {
    this.menuBar = new Element("AXMenuBar", { flow: "row", size: [1440, MENU_BAR] }, menus);
    this.element.add(this.menuBar);
  }

  /**
   * `frame` is [x, y, width, height]. A window that draws itself gives `pixels`, an async function that returns a
   * PNG of it, and `onInput`, which is awaited with each event that reaches it (see window-server.js).
   */
  openWindow(title, [x, y, width, height], children = [], options = {}) {
    const { scene } = this;
    const window = new Element("AXWindow", {
      AXTitle: title,
      AXSubrole: "AXStandardWindow",
      AXMinimized: false,
      AXFullScreen: false,
      size: [width, height],
      actions: { AXRaise: () => scene.raise(window) },
      setters: {
        AXMain: () => scene.raise(window),
        AXMinimized: (value) => window.set("AXMinimized", Boolean(value)),
        AXFullScreen: (value) => window.set("AXFullScreen", Boolean(value)),
        AXPosition(point) {
          const display = scene.displays.find(({ frame }) =>
            point.x >= frame.x && point.x < frame.x + frame.width
          );
          window.layOut(point.x, Math.max(display?.visibleFrame.y ?? MENU_BAR, point.y));
        },
        AXSize: (size) => window.size = [Math.max(200, size.width), Math.max(120, size.height)],
      },
      ...options,
    }, children);
    this.element.add(window);
    return scene.show(window, x, y);
  }

  find(label, role) {
    return this.element.find(label, role);
  }

  /** Apps with unsaved work replace this. */
  terminate() {
    this.kill();
  }

  kill() {
    const { scene } = this;
    this.element.owner = undefined;
    scene.apps = scene.apps.filter((app) => app !== this);
    if (scene.frontmost === this) scene.frontmost = scene.onScreen().find((one) => !one.layer)?.app;
    this.onExit?.();
  }
}

export class Scene {
  lastPid = 500;
  lastWindowId = 100;
  apps = [];
  /** Apps that can be launched: `{name, bundleId, path, frameworks, start(app, request)}`. */
  installed = [];
  /** Windows of the window server, front to back within each layer. */
  #stack = [];
  displays = [{
    id: 1,
    frame: { x: 0, y: 0, width: 1440, height: 900 },
    visibleFrame: { x: 0, y: MENU_BAR, width: 1440, height: 806 },
    scale: 2,
  }];
  frontmost;
  /** The app that started the server. */
  host;
  /** The process that holds the permissions, where that is not the host. */
  responsible;
  /** Each permission that the system was asked to request. */
  accessRequests = [];
  /** The helper that has captured. No other can until it exits (openclaw/Peekaboo#405). */
  capturer;
  layout = "us";
  /** An input method takes typed text by its key code, which is 0 (web-infra-dev/midscene#2015). */
  composes = false;
  locked = false;
  granted = { accessibility: true, screenRecording: true };
  /** False for a macOS without the private calls for window ids and drawing processes. */
  hasWindowIds = true;
  /** True for a window server whose hit test does not see through overlays. */
  hitsOverlays = false;
  /** How much of a messaging timeout really passes. Tests shrink it. */
  hangScale = 1;
  clock = new Clock();
  /** Whether the waits within a gesture, and the pauses of the server and the engine, are skipped on the clock. */
  skipsGestures = false;
  skipsPauses = false;

  pointer = { x: 700, y: 880 };
  heldKeys = [];
  heldButton;
  /** Every posted event. */
  events = [];
  lastInputAt = -Infinity;

  /** Each item maps types to text or bytes. `reads` lists the types that noracu read. */
  pasteboard = { changeCount: 1, items: [], thisMacOnly: false, reads: [] };
  /** The person: gives true, false, or undefined for no answer yet. */
  answer = (_question) => undefined;
  questions = [];

  /** Where a test stages a race: `before[op](args)` precedes a request, and `afterEvent(event)` follows an event. */
  before = {};
  afterEvent;
  /** The running workers, each with `kill()`. */
  workers = {};
  counts = {
    engineStarts: 0,
    helperStarts: 0,
    engineRequests: 0,
    helperRequests: 0,
    axCalls: 0,
    hiddenRowsBuilt: 0,
  };
  /** The elements that accessibility messages went to. */
  touched = new Set();
  /** Faults of the code under test, such as a read of a secure field. A test fails unless it is empty. */
  violations = [];

  get stack() {
    this.#stack = this.#stack.filter((one) => one.app && one.windowId !== undefined);
    return this.#stack.toSorted((a, b) => (b.layer ?? 0) - (a.layer ?? 0));
  }

  addApp(options) {
    const app = new App(this, options);
    this.apps.push(app);
    return app;
  }

  app(name) {
    return this.apps.find((app) => app.name === name);
  }

  /** Makes an element a window of the window server. */
  show(element, x, y) {
    element.windowId ??= ++this.lastWindowId;
    element.layOut(x, y);
    this.raise(element);
    return element;
  }

  /** A window rises with its sheets. */
  raise(window) {
    const family = [window, ...window.descendants()].filter((one) => one.windowId !== undefined).reverse();
    this.#stack = [...family, ...this.#stack.filter((one) => !family.includes(one))];
  }

  activate(app) {
    app.hidden = false;
    this.frontmost = app;
    if (app.mainWindow) this.raise(app.mainWindow);
  }

  onScreen() {
    return this.stack.filter((window) =>
      !window.app.hidden && !window.chain.some((one) => one.otherSpace || one.get("AXMinimized"))
    );
  }

  /** The window that a click would reach. An overlay takes clicks only where it draws something. */
  windowAt(point, withOverlays = false) {
    const draws = (window) => [...window.descendants()].some((one) => one.opaque && one.covers(point));
    return this.onScreen().find((window) =>
      window.covers(point) && (!window.clickThrough || draws(window) || withOverlays)
    );
  }

  elementAt(point) {
    const window = this.windowAt(point);
    return (window?.isMenuStrip ? this.frontmost?.menuBar : window)?.elementAt(point);
  }

  layOut() {
    for (const app of this.apps) for (const child of app.element.children) child.layOut();
  }

  /** Someone other than noracu writes the clipboard. */
  copy(...items) {
    Object.assign(this.pasteboard, { items, thisMacOnly: false }).changeCount++;
  }

  get clipboardText() {
    return this.pasteboard.items[0]?.["public.utf8-plain-text"];
  }

  /** The person touches the keyboard or the pointer. */
  personActs() {
    this.lastInputAt = this.clock.now();
  }
}
