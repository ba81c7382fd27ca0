import {
  type AxNode,
  type AxWindow,
  type Look,
  type LookRequest,
  spinnersIn,
} from "../lib/desktop/native/engine-protocol.ts";
import {
  application,
  attributes,
  type Element,
  Failure,
  hasWindowIds,
  pause,
  type Value,
  windowIdOf,
} from "./bridge.ts";
import { elementOf, refOf } from "./references.ts";
import { elementsOf, flagOf, frameOf, PLACE, textOf, tolerating, Walk } from "./tree.ts";

/** Chromium and Electron switch accessibility on when they are asked for the app's role. */
const OF_APP = ["AXWindows", "AXMainWindow", "AXFocusedWindow", "AXFocusedUIElement", "AXChildren"]
  .concat("AXMenuBar", "AXExtrasMenuBar", "AXRole");
const OF_WINDOW = ["AXRole", "AXSubrole", "AXTitle", "AXFrame", "AXMinimized", "AXFullScreen", ...PLACE];
const SPINNER_PAUSE_MS = 150;
/** In points. macOS gives an app that is being captured a titled window of 66x20, which only shows that. */
const BADGE = { width: 80, height: 24 };

export function look(request: LookRequest): Look {
  const { seeking, patience } = request;
  const end = Date.now() + (patience?.ms ?? 0);
  let latest = lookOnce(request);
  const again = (changes: Partial<LookRequest>) => {
    const next = lookOnce({ ...request, ...changes });
    return { ...next, ...changes, cost: latest.cost + next.cost };
  };
  if (seeking && latest.cut && !holds(latest.roots, seeking.ref)) {
    latest = again({ maxNodes: seeking.maxNodes });
  }
  while (patience && spinnersIn(latest.roots) > patience.spinners && Date.now() < end) {
    pause(SPINNER_PAUSE_MS);
    latest = again({});
  }
  if (!request.withWindow) return latest;
  const ofWindow = lookOnce({ pid: request.pid, scope: "window" });
  return { ...latest, ofWindow, cost: latest.cost + ofWindow.cost };
}

function holds(nodes: AxNode[], ref: string): boolean {
  return nodes.some((node) => node.ref === ref || holds(node.children, ref));
}

function lookOnce(request: LookRequest): Look {
  const app = application(request.pid);
  const values = attributesOfApp(app);
  const refsOf = (...names: string[]) => names.flatMap((name) => elementsOf(values[name]).map(refOf));
  const [mainRef] = refsOf("AXMainWindow");
  const [focusedRef] = refsOf("AXFocusedWindow");
  const windowRefs = new Set(refsOf("AXWindows", "AXMainWindow", "AXFocusedWindow"));
  // A focused sheet is read as part of its window.
  const windows = [...windowRefs].flatMap((ref) => tolerating(() => summary(ref, mainRef, focusedRef)) ?? [])
    .filter((window) => window.role !== "AXSheet" && !isBadge(window));
  const bars = refsOf("AXMenuBar", "AXExtrasMenuBar");
  const others = refsOf("AXChildren").filter((ref) => !windowRefs.has(ref) && !bars.includes(ref));
  const isMenu = (ref: string) =>
    tolerating(() => attributes(elementOf(ref), ["AXRole"]).AXRole) === "AXMenu";

  const opened = windows.map(({ ref }) => ref).filter((ref) => request.knownWindows?.includes(ref) === false);

  const rootRefs = {
    window: () => [...chosen(windows, request), ...others.filter(isMenu), ...opened],
    app: () => [...windows.map((window) => window.ref), ...others],
    menubar: () => bars,
    none: () => [],
  }[request.scope]();
  const walk = new Walk(request);
  const roots = [...new Set(rootRefs)].flatMap((ref) => tolerating(() => walk.root(elementOf(ref))) ?? []);
  const [focus] = elementsOf(values.AXFocusedUIElement);
  return {
    appRef: refOf(app),
    windows,
    focus: focus && tolerating(() => alone(focus)),
    roots,
    cut: walk.cut,
    cost: walk.size + windows.length + 1,
    lacksWindowIds: !hasWindowIds || undefined,
  };
}

/** An app that implements no accessibility has no elements. That is no failure: it can still take keys. */
function attributesOfApp(app: Element): Record<string, Value> {
  try {
    return attributes(app, OF_APP);
  } catch (error) {
    if (error instanceof Failure && error.code === "failed") return {};
    throw error;
  }
}

/** An element without its children. */
export function alone(element: Element, longestText?: number): AxNode {
  return new Walk({ depth: 0 }, longestText).root(element);
}

function summary(ref: string, mainRef?: string, focusedRef?: string): AxWindow {
  const element = elementOf(ref);
  const values = attributes(element, OF_WINDOW);
  return {
    ref,
    id: windowIdOf(element),
    role: textOf(values.AXRole) ?? "AXUnknown",
    subrole: textOf(values.AXSubrole),
    title: textOf(values.AXTitle),
    frame: frameOf(values),
    minimized: flagOf(values.AXMinimized),
    fullScreen: flagOf(values.AXFullScreen),
    main: ref === mainRef,
    focused: ref === focusedRef,
  };
}

function isBadge({ frame, focused, minimized }: AxWindow): boolean {
  return !focused && !minimized && frame !== undefined && frame.height > 0 && frame.width <= BADGE.width &&
    frame.height <= BADGE.height;
}

function chosen(windows: AxWindow[], { windowId, windowRef }: LookRequest): string[] {
  const window = windowId === undefined && windowRef === undefined
    ? windows.find((one) => one.focused) ?? windows.find((one) => one.main) ?? windows[0]
    : windows.find((one) => one.ref === windowRef || (windowId !== undefined && one.id === windowId));
  return window ? [window.ref] : [];
}
