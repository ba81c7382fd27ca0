// Routes posted events to the scene, as macOS would.
import { keysOf } from "./layouts.js";
import { closeMenus } from "./menus.js";

const MODIFIERS = { 55: "Meta", 56: "Shift", 58: "Alt", 59: "Control" };

/**
 * A window's `onInput` gets the step, with `modifiers` (names), `localX` and `localY` for a pointer event, and
 * `character` for a key. A move with a button down has the type "drag", and a modifier key "flagsChanged".
 */
export async function post(scene, step) {
  const event = { ...step };
  const isKey = ["keyDown", "keyUp", "text"].includes(step.type);
  if (step.code !== undefined) {
    scene.heldKeys = scene.heldKeys.filter((code) => code !== step.code).concat(
      step.type === "keyDown" ? step.code : [],
    );
    if (MODIFIERS[step.code]) event.type = "flagsChanged";
  }
  event.modifiers = scene.heldKeys.flatMap((code) => MODIFIERS[code] ?? []);
  event.at = scene.lastInputAt = scene.clock.now();
  scene.layOut();
  await (isKey ? routeKey : routePointer)(scene, event);
  scene.events.push(event);
}

async function routeKey(scene, event) {
  const app = scene.frontmost;
  const has = (modifier) => event.modifiers.includes(modifier);
  const layer = has("Meta")
    ? "command"
    : has("Alt")
    ? has("Shift") ? "shiftOption" : "option"
    : has("Shift")
    ? "shift"
    : "plain";
  if (event.code !== undefined) event.character = keysOf(scene.layout)[event.code][layer];
  app?.received.push(event);
  if (!app || app.hung) return;
  await app.mainWindow?.onInput?.(event);
  const focus = app.focus?.app ? app.focus : app.mainWindow;
  if (event.type === "text") {
    if (scene.composes && focus?.get("AXSubrole") !== "AXSecureTextField") {
      return bubble(focus, "onText", "あ");
    }
    // Blink keeps four UTF-16 units of a key event (abue-ammar/tinycast#420).
    const isWeb = focus?.chain.some(({ role }) => role === "AXWebArea");
    return bubble(focus, "onText", isWeb ? event.text.slice(0, 4) : event.text);
  }
  if (event.type !== "keyDown") return;
  if (event.code === 53 && closeMenus(scene)) return;
  if (has("Meta")) {
    const bits = has("Shift") + 2 * has("Alt") + 4 * has("Control");
    const item = [...app.menuBar?.descendants() ?? []].find((one) =>
      one.get("AXMenuItemCmdChar")?.toLowerCase() === event.character &&
      one.get("AXMenuItemCmdModifiers") === bits
    );
    if (item?.get("AXEnabled") !== false) item?.actions.AXPress(item);
  } else if (/^[^\p{Cc}]$/u.test(event.character) && !has("Control")) {
    bubble(focus, "onText", event.character);
  } else bubble(focus, "onKey", event);
}

async function routePointer(scene, event) {
  const point = scene.pointer = { x: event.x, y: event.y };
  const pressed = scene.heldButton;
  if (event.type === "move" && pressed) event.type = "drag";
  // The window that took the press gets the rest of the gesture.
  const window = pressed?.window ?? scene.windowAt(point);
  const element = scene.elementAt(point);
  if (event.type === "down") scene.heldButton = { button: event.button, window, element, point };
  if (event.type === "up") scene.heldButton = undefined;
  const app = window?.isMenuStrip ? scene.frontmost : window?.app;
  if (!app) return;
  if (event.type !== "move") app.received.push(event);
  if (app.hung) return;
  await window.onInput?.({ ...event, localX: point.x - window.frame.x, localY: point.y - window.frame.y });

  if (event.type === "wheel") bubble(element, "onWheel", event);
  if (event.type === "down" && window.role !== "AXMenu") {
    closeMenus(scene);
    if (!window.layer) {
      const top = window.chain.find((one) => one.role === "AXWindow") ?? window;
      // The click that activates a window goes no further (stablyai/orca#5128).
      scene.heldButton.isSwallowed = scene.frontmost !== app || app.mainWindow !== top;
      scene.raise(top);
      scene.activate(app);
    }
  }
  if (event.type !== "up" || !pressed || pressed.isSwallowed) return;
  if (Math.hypot(point.x - pressed.point.x, point.y - pressed.point.y) > 2) {
    return bubble(element, "onDrop", pressed.element);
  }
  const action = event.button === "right" ? "AXShowMenu" : "AXPress";
  const target = element?.chain.find((one) =>
    one.actions[action] || (one.onClick && event.button === "left")
  );
  if (!target || target.get("AXEnabled") === false) return;
  if (target.onClick && event.button === "left") target.onClick(event);
  else target.actions[action](target);
}

function bubble(element, handler, argument) {
  element?.chain.find((one) => one[handler])?.[handler](argument);
}
