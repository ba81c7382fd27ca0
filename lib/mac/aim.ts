// Finds where physical input would land, before any is sent.
import { ToolError } from "../core/errors.ts";
import type { Call } from "../core/tool.ts";
import { centreOf, contains, overlap, type Point, type Rect } from "../desktop/native/geometry.ts";
import type { App, DesktopState, Preconditions, ScreenWindow } from "../desktop/native/helper-protocol.ts";
import { type AppFacts, isBrowser } from "../policy/apps.ts";
import type { Risk } from "../desktop/approver.ts";
import { isCard, NOTIFICATION_CENTER } from "./cards.ts";
import { appLine, DOCK, LAYER, ownerOf, requireOpen } from "../desktop/guards.ts";
import type { FoundElement, Mac } from "./mac.ts";
import { requireReachable } from "./reach.ts";
import { choiceRisk } from "./risks.ts";
import { Node } from "./view/nodes.ts";
import { type Extent, Snapshot } from "./view/snapshot.ts";

/** A point, with the window that the helper must find there at the last moment. */
export interface ScreenPoint extends Point {
  windowId: number;
  /** On the menu bar, which is one window whichever app it serves. */
  frontmostPid?: number;
  /** The app that must be in front first. Menus, panels, the Dock and status items take a click as they are. */
  app?: App;
}

export function conditionsFor(...spots: ScreenPoint[]): Preconditions {
  return {
    windows: spots.map(({ x, y, windowId }) => ({ x, y, windowId })),
    frontmostPid: spots.find(({ frontmostPid }) => frontmostPid)?.frontmostPid,
  };
}

interface Landing {
  spot: ScreenPoint;
  /** The window that takes the click, past any overlay. */
  window: ScreenWindow;
  owner: AppFacts & Partial<App>;
}

const APPLE_MENU_WIDTH = 60;
/** Tried in turn, as shares of the element's visible part. */
const TRIES = [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], [0.5, 0.85], [0.04, 0.5]] as const;

/** The part of an element that its scroll areas and its window leave in sight. */
function visiblePart(node: Node): Rect | undefined {
  let part = node.ax.frame;
  for (const one of node.chain) {
    if (["AXScrollArea", "AXWindow", "AXSheet"].includes(one.ax.role) && part && one.ax.frame) {
      part = overlap(part, one.ax.frame);
    }
    // These are windows of their own, and may reach beyond their parent.
    if (["AXMenu", "AXPopover", "AXSheet"].includes(one.ax.role)) break;
  }
  return part?.width && part.height ? part : undefined;
}

/** Scrolls an element into view. This does not count as the call's input. */
export async function reveal(mac: Mac, call: Call, node: Node): Promise<void> {
  if (visiblePart(node)) return;
  call.delivery.check();
  await mac.desktop.engine("act", { ref: node.ax.ref, step: { perform: ["AXScrollToVisible"] } });
}

/** A point at which a click reaches the element. With `within`, reaching anything inside it will do. */
export async function aimAt(
  mac: Mac,
  state: DesktopState,
  { snapshot, node }: FoundElement,
  within = false,
): Promise<ScreenPoint> {
  // The exceptions for accessibility actions in a shielded app do not apply to the pointer.
  await requireOpen(mac.desktop, state, snapshot.app);
  const part = visiblePart(node);
  if (!part) {
    throw new ToolError(
      "not_actionable",
      "the element is not on the screen. Scroll to it, or restore its window.",
    );
  }
  const ownId = node.chain.find(({ ax }) => ax.windowId !== undefined)?.ax.windowId;
  let cover: AppFacts | undefined;
  for (const [across, down] of TRIES) {
    const point = { x: Math.floor(part.x + part.width * across), y: Math.floor(part.y + part.height * down) };
    const landing = await landingAt(mac, state, point);
    if (!landing) continue;
    const isOwnWindow = landing.window.id === ownId && !node.closest("AXMenu", "AXPopover");
    cover ??= landing.owner;
    if (!isOwnWindow && landing.owner.pid !== snapshot.app.pid) continue;

    const hit = await elementAt(mac, point);
    const depth = hit?.chain.findIndex(({ ax }) => ax.ref === node.ax.ref) ?? -1;
    const isInconclusive = !hit || node.chain.slice(1).some(({ ax }) => ax.ref === hit.ax.ref);
    // A button in the middle of a row would take the click that is meant for the row.
    const inner = depth >= 0
      ? hit!.chain.slice(0, depth)
      : node.all().slice(1).filter(({ ax }) => ax.frame && contains(ax.frame, point));
    if (!within && inner.some((one) => one.isControl && !one.isCellField)) continue;
    // The window ids may differ only for an element of a menu, a popover, a system service, or no window.
    const mayBeElsewhere = ownId === undefined || node.closest("AXMenu", "AXPopover") !== undefined ||
      landing.window.pid !== landing.owner.pid;
    if (!(depth >= 0 ? isOwnWindow || mayBeElsewhere : isInconclusive && isOwnWindow)) continue;
    // What lies inside the element may stand for an app that takes no input.
    for (const one of depth >= 0 ? [hit] : inner) await requireReachable(mac, state, snapshot, one);
    return landing.spot;
  }
  throw new ToolError(
    "occluded",
    "something covers the element. Bring its window forward with mac_window, or close what is over it.",
    {
      details: cover ? [appLine(cover, "on top: ")] : [],
    },
  );
}

export interface ClickTarget {
  spot: ScreenPoint;
  /** The window that takes the click, and the element there if the system can name one. */
  snapshot?: Snapshot;
  node?: Node;
  risk?: Risk;
}

/** Judges a raw point. `wanted` is the app, and perhaps the window, that it must reach; `force` waives only that. */
export async function aimAtPoint(
  mac: Mac,
  state: DesktopState,
  point: Point,
  wanted?: { pid?: number; windowId?: number },
): Promise<ClickTarget> {
  const landing = await landingAt(mac, state, point);
  if (!landing) throw new ToolError("occluded", "no window takes a click at that point.");
  const { spot, window, owner } = landing;
  for (const app of [ownerOf(window, state), owner]) await requireOpen(mac.desktop, state, app);
  if (wanted && (owner.pid !== (wanted.pid ?? owner.pid) || window.id !== (wanted.windowId ?? window.id))) {
    throw new ToolError(
      "occluded",
      "another window is on top at that point. Name its app, or bring the right window forward.",
      {
        details: [appLine(owner, "on top: ")],
      },
    );
  }
  const app = state.apps.find(({ pid }) => pid === owner.pid);
  if (!app) {
    throw new ToolError("policy_denied", "the window there belongs to no app that noracu can identify.");
  }

  const struck = await elementAt(mac, point);
  const extent: Extent = app.bundleId === DOCK
    ? { scope: "app" }
    : { scope: "window", windowId: struck?.closest("AXWindow")?.ax.windowId ?? window.id };
  // An app that draws its own interface may answer no accessibility message at all.
  const snapshot = await mac.see(app, extent)
    .catch((error: ToolError) => error.code === "permission_missing" ? Promise.reject(error) : undefined);
  // An item of a Dock menu is known by its place, which a hit test does not tell.
  const hit = struck && app.bundleId === DOCK && snapshot?.node(struck.ax.ref) || struck;
  const known = snapshot ??
    new Snapshot(app, { scope: "none" }, { appRef: "", windows: [], roots: [], cut: false, cost: 0 });
  await requireReachable(mac, state, known, hit);
  if (isBrowser(app) && !(snapshot && (hit || snapshot.window))) {
    throw new ToolError(
      "policy_denied",
      "noracu cannot read that browser window, which may be its own popup.",
    );
  }
  if (!hit && [DOCK, NOTIFICATION_CENTER].includes(app.bundleId ?? "")) {
    throw new ToolError(
      "policy_denied",
      "noracu cannot read which app that icon or notification stands for.",
    );
  }
  const left = state.displays.find(({ frame }) => contains(frame, point))?.frame.x ?? 0;
  const isBlind = !hit &&
    (window.layer === LAYER.menu || (window.layer === LAYER.menuBar && point.x - left < APPLE_MENU_WIDTH));
  const risk = isBlind
    ? { does: "quit, restart or log out", action: `click a menu of ${app.name} that noracu cannot read` }
    : await choiceRisk(mac, known, hit);
  mac.lastApp = app;
  return { spot, snapshot, node: hit && snapshot?.node(hit.ax.ref), risk };
}

async function elementAt({ desktop }: Mac, point: Point): Promise<Node | undefined> {
  return Node.fromChain((await desktop.engine("hit", point)).chain);
}

async function landingAt(mac: Mac, state: DesktopState, point: Point): Promise<Landing | undefined> {
  const display = state.displays.find(({ frame }) => contains(frame, point));
  const { window: top } = await mac.desktop.helper("windowAt", point);
  if (!top || !display) return undefined;
  const appWith = (bundleId: string) => state.apps.find((app) => app.bundleId === bundleId);
  const isMenuStrip = point.y < display.visibleFrame.y;
  const isDockStrip = !isMenuStrip && !contains(display.visibleFrame, point);
  const isOverlay = ({ pid, layer, frame }: ScreenWindow) =>
    layer > 0 && frame.width >= display.frame.width && frame.height >= display.frame.height &&
    contains(frame, centreOf(display.frame)) &&
    [DOCK, NOTIFICATION_CENTER].some((id) => appWith(id)?.pid === pid);

  let window: ScreenWindow | undefined = top;
  // The window server should see through these two overlays. Where it does not, they count only where they draw.
  if (isOverlay(top)) {
    const center = appWith(NOTIFICATION_CENTER);
    const isOnCard = center && await drawsCardAt(mac, center, point);
    const draws = (one: ScreenWindow) => one.pid === center?.pid ? isOnCard : isDockStrip;
    const { windows } = await mac.desktop.helper("windows", { onScreenOnly: true });
    window = windows.find((one) =>
      one.alpha > 0 && contains(one.frame, point) && (!isOverlay(one) || draws(one))
    );
  }
  if (!window) return undefined;
  const isMenuBar = window.layer === LAYER.menuBar && !state.apps.some(({ pid }) => pid === window.pid);
  const standIn = isMenuBar
    ? state.apps.find(({ pid }) => pid === state.frontmostPid)
    : isDockStrip && window.layer < 0
    ? appWith(DOCK)
    : undefined;
  const owner: Landing["owner"] = standIn ?? await hostOf(mac, state, window, point) ??
    ownerOf(window, state);
  const spot = {
    ...point,
    windowId: top.id,
    frontmostPid: isMenuBar ? state.frontmostPid : undefined,
    app: window.layer === 0 ? state.apps.find(({ pid }) => pid === owner.pid) : undefined,
  };
  return { spot, window, owner };
}

/** A service draws open and save panels in windows of its own. Accessibility puts them in the app that asked. */
async function hostOf(
  mac: Mac,
  state: DesktopState,
  window: ScreenWindow,
  point: Point,
): Promise<App | undefined> {
  const drawer = await mac.desktop.identify(state, window.pid);
  if (!drawer?.path?.endsWith(".xpc")) return undefined;
  await requireOpen(mac.desktop, state, drawer);
  const root = (await elementAt(mac, point))?.chain.at(-1);
  return state.apps.find(({ pid }) => pid === root?.pid);
}

/** True, too, when the cards cannot be read. */
async function drawsCardAt(mac: Mac, center: App, point: Point): Promise<boolean> {
  const cards = await mac.see(center, { scope: "app" }).then(
    ({ nodes }) => nodes.filter(isCard),
    () => undefined,
  );
  return cards?.some(({ ax }) => !ax.frame || contains(ax.frame, point)) ?? true;
}
