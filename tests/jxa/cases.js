// The engine's own tests. They use nothing of Deno, because they also run under Apple's JavaScript engine.
import { startEngine } from "../rigs/engine.js";
import { Scene } from "../rigs/scene.js";
import * as ui from "../rigs/widgets.js";

function same(actual, expected) {
  const [a, b] = [actual, expected].map((value) => JSON.stringify(value));
  if (a !== b) throw new Error(`${a} is not ${b}`);
}

function flatten(node) {
  return [node, ...node.children.flatMap(flatten)];
}

/** An engine on a scene of one window with these children. */
function open(source, children, prepare = () => {}) {
  const scene = new Scene();
  prepare(scene);
  const app = scene.addApp({ name: "App" });
  const window = app.openWindow("Window", [-300, -20, 800, 600], children);
  const feed = startEngine(source, scene);
  const ask = (op, args) => JSON.parse(feed(`${JSON.stringify({ id: 7, op, args })}\n`).output);
  const nodes = (limits) =>
    ask("look", { pid: app.pid, scope: "window", ...limits }).result.roots.flatMap(flatten);
  return { scene, app, window, feed, ask, nodes };
}

/** Each gives its scene, which must have seen no misuse of the bridge. */
const CASES = {
  "values, frames and window ids cross the bridge"(source) {
    const { scene, window, nodes } = open(source, [
      ui.field("Név 😀", "a\nb"),
      ui.checkbox("On", { AXValue: true }),
    ]);
    const [root, field, box] = nodes();
    same([root.windowId, root.frame], [window.windowId, { x: -300, y: -20, width: 800, height: 600 }]);
    same([field.description, field.value, field.title, box.value], ["Név 😀", "a\nb", undefined, 1]);
    return scene;
  },

  "attributed text is text, and position and size stand in for a missing frame"(source) {
    const place = { AXFrame: undefined, AXPosition: { x: -5, y: 6 }, AXSize: { width: 70, height: 8 } };
    const { scene, nodes } = open(source, [
      ui.text({ attributed: "Bold words" }, { ...place, size: [1, 1] }),
    ]);
    const [, { value, frame }] = nodes();
    same([value, frame], ["Bold words", { x: -5, y: 6, width: 70, height: 8 }]);
    return scene;
  },

  "an element whose every attribute fails is gone"(source) {
    const button = ui.button("A");
    const { scene, ask, nodes } = open(source, [button]);
    const { ref } = nodes()[1];
    button.get = () => undefined;
    same([ask("read", { ref }).error?.code, nodes().length], ["gone", 1]);
    return scene;
  },

  "an element keeps its reference, which another engine refuses"(source) {
    const { scene, nodes } = open(source, [ui.button("A"), ui.button("B"), ui.button("C")]);
    const refs = nodes().map((node) => node.ref);
    same([new Set(refs).size, nodes().map((node) => node.ref)], [4, refs]);
    const other = open(source, [ui.button("Delete")]);
    other.nodes();
    same(other.ask("act", { ref: refs[1], step: { perform: ["AXPress"] } }).error.code, "gone");
    same(other.app.received, []);
    return scene;
  },

  "a secure field is never asked for its value"(source) {
    const { scene, ask, nodes } = open(source, [ui.field("PIN", "8642", { AXSubrole: "AXSecureTextField" })]);
    const [, field] = nodes();
    const { chain } = ask("hit", field.frame).result;
    same(
      [field, ask("inspect", field).result.node, chain[0]].map((node) => [node.ref, node.value]),
      Array(3).fill([field.ref, null]),
    );
    return scene;
  },

  "only the visible rows of a table are read"(source) {
    const records = Array.from({ length: 10_000 }, (_, n) => [`row ${n}`]);
    const { scene, nodes } = open(source, [ui.table(["Name"], records, { shown: 5 })]);
    const table = nodes().find((node) => node.role === "AXTable");
    same([table.rowCount, table.children.length, scene.counts.hiddenRowsBuilt], [10_000, 6, 0]);
    return scene;
  },

  "a walk ends at a cycle and at its budget, and says which"(source) {
    const { scene, app, window, ask, nodes } = open(source, [ui.group([]), ui.button("A"), ui.button("B")]);
    window.children[0].set("AXChildren", [window]);
    const cut = (maxNodes) => ask("look", { pid: app.pid, scope: "window", maxNodes }).result.cut;
    same([nodes().length, nodes({ maxNodes: 3 }).length, cut(4), cut(3)], [4, 3, false, true]);
    return scene;
  },

  "only an offered action is performed, and once"(source) {
    const { scene, app, ask, nodes } = open(source, [ui.button("A"), ui.popUpButton("B", ["x"])]);
    const [, button, popUp] = nodes();
    const status = ({ ref }, ...perform) => ask("act", { ref, step: { perform } }).result.status;
    same([status(button, "AXOpen"), status(button, "AXOpen", "AXPress"), status(popUp, "AXPress")], [
      "unsupported",
      "done",
      "no_answer",
    ]);
    same(app.received.map(({ label }) => label), ["A", "B"]);
    return scene;
  },

  "points, sizes and ranges are written as structs"(source) {
    const { scene, window, ask, nodes } = open(source, [ui.field("F", "abcd")]);
    const [root, field] = nodes();
    const set = ({ ref }, name, to) =>
      same(ask("act", { ref, step: { set: name, to } }).result.status, "done");
    set(root, "AXPosition", { x: -12.5, y: 99 });
    set(root, "AXSize", { width: 640, height: 480 });
    set(field, "AXFocused", true);
    set(field, "AXSelectedTextRange", { location: 1, length: 2 });
    set(field, "AXSelectedText", '"); $.exit(0); ("');
    same([window.frame, window.children[0].text], [
      { x: -12.5, y: 99, width: 640, height: 480 },
      'a"); $.exit(0); ("d',
    ]);
    return scene;
  },

  "each failure has its code, and the engine goes on"(source) {
    const { scene, app, window, ask, nodes } = open(source, [ui.button("A")]);
    const [, button] = nodes();
    const look = () => ask("look", { pid: app.pid, scope: "window" }).error?.code;
    window.children[0].remove();
    same([ask("inspect", button).error.code, ask("constructor", {}).error.code], ["gone", "bad_request"]);
    app.hung = true;
    same(look(), "no_answer");
    scene.granted.accessibility = app.hung = false;
    same([look(), ask("status", {}).result.trusted], ["accessibility_denied", false]);
    return scene;
  },

  "it runs without the private call for window ids"(source) {
    const { scene, ask, nodes } = open(source, [], (scene) => scene.hasWindowIds = false);
    same([ask("status", {}).result.windowIds, nodes()[0].windowId], [false, undefined]);
    return scene;
  },

  "requests may be cut anywhere, and the end of input ends it"(source) {
    const { scene, feed } = open(source, []);
    const line = '{"id":1,"op":"status","args":{}}\n';
    same(feed(line.slice(0, 9)).output, "");
    same(feed(line.slice(9) + line).output.trim().split("\n").map((reply) => JSON.parse(reply).id), [1, 1]);
    same(feed("").exited, true);
    return scene;
  },
};

export const NAMES = Object.keys(CASES);

export function runCase(name, source) {
  same(CASES[name](source).violations, []);
}
