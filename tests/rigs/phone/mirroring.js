// iPhone Mirroring on the simulated Mac: its window states, its menu, and the events that it passes to the phone.
import { Element } from "../element.js";
import { keysOf } from "../layouts.js";
import { appleMenu, menuBarItem, menuItem } from "../menus.js";
import * as ui from "../widgets.js";
import { fontFaces } from "./chromium.js";

const FACTS = {
  name: "iPhone Mirroring",
  bundleId: "com.apple.ScreenContinuity",
  path: "/System/Applications/iPhone Mirroring.app",
};
const WINDOW = { width: 326, height: 720 };
const MARGIN = { top: 38, side: 8 };
const POINTS_PER_WHEEL_EVENT = 7;
const source = (name) => Deno.readTextFileSync(new URL(name, import.meta.url));

export class SimulatedPhone {
  /** What a press of Resume, or a launch, leads to. */
  resumesTo = "live";
  /** How long after cmd+v the phone fetches the clipboard; `Infinity` for never. */
  pasteDelayMs = 100;
  /** How long after cmd+v the phone shows its progress box. */
  progressBoxMs = 0;
  /** The phone's own older clipboard, which a paste gives when the Mac's has not been announced. */
  staleClipboard;
  /** The phone's hardware keyboard layout. */
  layout = "us";
  /** Whether the window is in `AXWindows`. Reports differ. */
  isListed = false;
  /** How many of the next captures are blank. */
  blankFrames = 0;
  /** Every text that a paste brought, and every overlay button that was pressed. */
  pasted = [];
  pressed = [];
  #page;
  #turn = Promise.resolve();
  #latest;
  #press;
  #isScrolling = false;
  #isPrimed = false;
  #arrivedAt;

  /** `browser` is an async function that gives a Playwright browser. It is called when the phone is first seen. */
  constructor(scene, browser) {
    Object.assign(this, { scene, browser });
    scene.installed.push({ ...FACTS, start: (app) => this.#start(app, this.resumesTo) });
    this.#start(scene.addApp(FACTS), "live");
  }

  /** Runs one of the actions of ios.js, in order with all others, and gives the phone's state. */
  do(action, ...args) {
    const done = this.#turn.then(async () =>
      (await this.#open()).evaluate(([action, args]) => globalThis.ios(action, args), [action, args])
    );
    this.#turn = done.catch(() => {});
    return done;
  }

  /** One of live, paused, inUse, setup and authentication. Labels are not English, and some are missing. */
  show(state) {
    this.state = state;
    const button = (title, then) =>
      ui.button(title, () => {
        this.pressed.push(state);
        then?.();
      }, { at: [120, 400] });
    const content = {
      live: [],
      paused: [ui.text("Verbindung angehalten"), button("Fortsetzen", () => this.show(this.resumesTo))],
      inUse: [new Element("AXImage"), ui.text("iPhone wird verwendet"), button("")],
      setup: [ui.text("Willkommen"), button("Fortfahren")],
      authentication: [
        ui.text("Mac-Anmeldung"),
        ui.field("", "", { AXSubrole: "AXSecureTextField" }),
        button("OK"),
      ],
    }[state];
    const toolbar = ui.group([
      ui.button("", undefined, { at: [0, 0] }),
      ui.button("", undefined, { at: [30, 0] }),
    ], { at: [240, 6] });
    const hosting = ui.group(content, {
      AXSubrole: "AXHostingView",
      at: [0, 0],
      size: [WINDOW.width, WINDOW.height],
    });
    this.window.size = state === "setup" ? [640, 600] : [WINDOW.width, WINDOW.height];
    this.window.replaceChildren(...this.isHovered ? [...ui.windowButtons(), toolbar] : [], hosting);
  }

  /** The person's pointer rests on the window, which then shows its buttons and fills its margin. */
  hover() {
    this.isHovered = true;
    this.show(this.state);
    return this.do("hover", true);
  }

  /** Takes whatever the Mac's clipboard holds at this moment. */
  fetchPaste() {
    const { pasteboard, clipboardText = "" } = this.scene;
    this.pasted.push(this.staleClipboard ?? (pasteboard.thisMacOnly ? "" : clipboardText));
    return this.do("paste", this.pasted.at(-1));
  }

  async close() {
    await (await this.#page)?.close();
  }

  #start(app, state) {
    this.app = app;
    const item = (title, shortcut, ...go) =>
      menuItem(title, shortcut, () => this.state === "live" && this.do("go", ...go), {
        AXEnabled: () => this.state === "live",
      });
    app.setMenuBar(
      appleMenu(),
      menuBarItem(app.name, [menuItem("Beenden", "⌘Q", () => app.terminate())]),
      menuBarItem("Darstellung", [
        item("Home-Bildschirm", "⌘1", ["home"]),
        item("App-Umschalter", "⌘2", ["switcher"]),
        item("Spotlight", "⌘3", ["spotlight"], "Search"),
      ]),
    );
    this.window = app.openWindow(app.name, [1080, 60, WINDOW.width, WINDOW.height], [], {
      pixels: () => this.#pixels(),
      onInput: (event) => this.state === "live" && this.#receive(event),
    });
    Object.defineProperty(this.window, "unlisted", {
      get: () => !this.isListed && !this.window.get("AXMinimized"),
    });
    this.show(state);
  }

  #open() {
    return this.#page ??= (async () => {
      const page = await (await this.browser()).newPage({ viewport: WINDOW, deviceScaleFactor: 2 });
      await page.setContent(
        `${source("ios.html")}<style>${fontFaces("Inter")}</style><script>${source("ios.js")}</script>`,
      );
      await page.evaluate(() =>
        Promise.all(["400", "700"].map((weight) => document.fonts.load(`${weight} 9px Inter`)))
      );
      this.devTools = await page.context().newCDPSession(page);
      await this.devTools.send("Emulation.setDefaultBackgroundColorOverride", {
        color: { r: 0, g: 0, b: 0, a: 0 },
      });
      return page;
    })();
  }

  async #pixels() {
    await this.#turn;
    const page = await this.#open();
    const isBlank = this.blankFrames-- > 0;
    // Most captures are of a page that has not changed, and drawing is the dearest part of these tests.
    const version = isBlank ? undefined : await page.evaluate(() => globalThis.version());
    if (version !== undefined && version === this.#latest?.version) return this.#latest.png;
    // A clip that lies outside the page shows nothing.
    const clip = { x: isBlank ? WINDOW.width : 0, y: 0, ...WINDOW, scale: 2 };
    const { data } = await this.devTools.send("Page.captureScreenshot", { clip, optimizeForSpeed: true });
    return (this.#latest = { version, png: Uint8Array.fromBase64(data) }).png;
  }

  #receive(event) {
    const { type, localX: x, localY: y } = event;
    if (type === "keyDown") return this.#key(event);
    if (type === "move") this.#arrivedAt = event.at;
    if (type === "wheel") return this.#wheel(event);
    const isInside = x >= MARGIN.side && x < WINDOW.width - MARGIN.side && y >= MARGIN.top &&
      y < WINDOW.height - MARGIN.side;
    // A press on a window in the background only activates it. One right after the pointer came is lost.
    if (type === "down") {
      this.#press = isInside && this.scene.frontmost === this.app && event.at - this.#arrivedAt >= 95 &&
        { x, y, at: event.at };
    }
    if (type !== "up" || !this.#press || !isInside) return;
    const [dx, dy] = [x - this.#press.x, y - this.#press.y];
    if (Math.abs(dx) > Math.max(10, Math.abs(dy))) return this.do("swipe", dx < 0 ? "left" : "right");
    // As on macOS 26, an upright drag lands as a tap.
    return this.do(
      event.at - this.#press.at >= 700 && !dy ? "longPress" : "tap",
      this.#press.x,
      this.#press.y,
    );
  }

  /** A gesture counts only if it was primed and began with a move, and then goes by its number of events. */
  #wheel({ phase, dx, dy }) {
    if (phase === 128) this.#isPrimed = true;
    if (phase !== 2) this.#isScrolling = this.#isPrimed && phase === 1 && Boolean(dx || dy);
    if (this.#isScrolling && dy) this.do("scroll", -Math.sign(dy) * POINTS_PER_WHEEL_EVENT);
  }

  /** Only key codes cross over, so the phone's own layout decides what they type. */
  #key({ code, modifiers, character }) {
    if (!modifiers.includes("Meta")) {
      const key = keysOf(this.layout)[code][modifiers.includes("Shift") ? "shift" : "plain"];
      if (key) this.do("key", key);
    } else if (character === "a") this.do("key", "selectAll");
    else if (character === "v") this.#paste();
  }

  #paste() {
    if (this.progressBoxMs) {
      this.do("alert", "Pasting from “MacBook”");
      this.scene.clock.after(this.progressBoxMs, () => this.do("alert"));
    }
    this.scene.clock.after(this.pasteDelayMs, () => this.fetchPaste());
  }
}
