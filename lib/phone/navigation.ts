import { poll } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import type { Call, Result } from "../core/tool.ts";
import { ClipboardInUse } from "../desktop/clipboard.ts";
import type { Desktop } from "../desktop/desktop.ts";
import { Keyboard } from "../desktop/keyboard.ts";
import { isAtSameSpot } from "../desktop/labels.ts";
import type { AxNode } from "../desktop/native/engine-protocol.ts";
import type { App } from "../desktop/native/helper-protocol.ts";
import { menuItemsWith } from "../desktop/shortcuts.ts";
import { judge } from "../loop/evidence.ts";
import { Fit } from "../loop/match.ts";
import type { Baseline } from "./evidence.ts";
import { focusedMirror } from "./guards.ts";
import type { Screen } from "./labels.ts";
import { fitOf } from "./matching.ts";
import { NOT_LIVE } from "./mirror.ts";
import { differences, shareOfWindow } from "./motion.ts";
import type { Phone, Settled, Turn } from "./phone.ts";
import { aimAtLabel, HOLD_MS, press } from "./touch.ts";
import { enter } from "./typing.ts";

/** Items of the View menu, by their shortcuts with Command, which are the same in every language. */
export const PLACES = { home: "1", appSwitcher: "2", spotlight: "3" };
type Place = keyof typeof PLACES;

/** The share of the window that must change for it to be another screen. */
const ANOTHER_SCREEN = 0.12;
/** Spotlight suggests up to eight, under a heading and over its field. */
const FEWEST_HOME_APPS = 4;
const RESULTS = { timeoutMs: 3_000, everyMs: 200 };

export async function goTo(phone: Phone, call: Call, place: Place): Promise<Result> {
  return phone.report((await choose(phone, await phone.begin(call), place)).after);
}

export async function openApp(phone: Phone, call: Call, name: string): Promise<Result> {
  const turn = await phone.begin(call);
  // From the Home Screen it is plain to see whether Spotlight opened. Text must not go into an app's field.
  if (!isHome(await phone.look(turn))) await choose(phone, turn, "home");
  const { before: home, after: spotlight } = await choose(phone, turn, "spotlight");
  const notes: string[] = [];
  const failure = (code: ToolError["code"], message: string, { labels }: Screen) =>
    new ToolError(code, [message, ...notes].join("; ") + ".", { details: phone.view.whole(labels) });
  if (!isAnother(home, spotlight.screen)) {
    throw failure("open_not_confirmed", "Spotlight did not open, so nothing was typed", spotlight.screen);
  }

  const search = (text: string) => enter(phone, turn, text, { replace: true, isAppName: true });
  const { after: typed, clipboard } = await search(name.trim()).catch((error) => {
    // Spotlight ignores accents, so such a name can be typed without them.
    const plain = name.trim().normalize("NFD").replace(/\p{M}/gu, "");
    if (error instanceof ClipboardInUse && plain !== name.trim()) return search(plain);
    throw error;
  });
  if (clipboard) notes.push(`pasted; ${clipboard}`);
  // Only a name under an icon: the search field, web suggestions and messages may all say the same.
  const apps = ({ labels }: Screen) =>
    labels.filter((label) => label.icon && fitOf(name, label) >= Fit.Whole);
  if (!apps(typed.screen).length) {
    await poll(async () => apps(await phone.look(turn))[0], { ...RESULTS, signal: call.signal });
  }
  const { before: results, after } = await press(phone, turn, (screen) => {
    const [app, ...others] = apps(screen);
    if (!app) throw failure("app_not_found", "Spotlight shows no app of exactly that name", screen);
    if (others.length) {
      throw failure("ambiguous_app", "several apps have that name; tap one by element_index", screen);
    }
    return aimAtLabel(screen, app);
  }, HOLD_MS.tap);

  const isStillListed = apps(after.screen).some((app) => isAtSameSpot(app, apps(results)[0]!));
  if (isStillListed || !isAnother(results, after.screen) || !isAnother(home, after.screen)) {
    throw failure("open_not_confirmed", "the app was tapped, but was not seen to open", after.screen);
  }
  return {
    outcome: judge({ isGoalMet: true }),
    notes,
    view: { lines: phone.view.whole(after.screen.labels) },
  };
}

/** Presses the menu item once. Whatever comes of that, no key or gesture is tried in its place. */
async function choose(
  phone: Phone,
  turn: Turn,
  place: Place,
): Promise<{ before: Baseline; after: Settled }> {
  const { desktop } = phone;
  const before = await phone.baseline(turn);
  const { app } = await focusedMirror(desktop);
  const item = await menuItemFor(desktop, app, place);
  if (item.enabled === false) {
    throw new ToolError("mirror_not_live", `the command is disabled: ${NOT_LIVE.waiting}`);
  }

  const { delivery } = turn.call;
  const earlier = delivery.outcome;
  const { status } = await desktop.act(turn.call, { ref: item.ref, step: { perform: ["AXPress"] } }).catch(
    (error) => delivery.outcome === earlier ? Promise.reject(error) : { status: "no_answer" },
  );
  if (status === "unsupported") throw new ToolError("not_actionable", "the menu item cannot be pressed.");
  if (status !== "done") {
    const message = "iPhone Mirroring did not say whether it took the command. Look before going on.";
    throw new ToolError("menu_unknown", message);
  }
  return { before, after: await phone.settle(turn, before) };
}

export async function menuItemFor(desktop: Desktop, app: App, place: Place): Promise<AxNode> {
  const chord = { modifiers: ["Meta" as const], key: PLACES[place] };
  let [item] = await menuItemsWith(desktop, app.pid, chord);
  if (!item) {
    // Where a digit needs Shift, as on AZERTY, macOS may show the key's plain character instead.
    const { key } = (await Keyboard.current(desktop)).stroke(chord);
    [item] = await menuItemsWith(desktop, app.pid, { ...chord, key });
  }
  if (!item) {
    throw new ToolError("not_actionable", `iPhone Mirroring has no menu item with cmd+${chord.key}.`);
  }
  return item;
}

/** Only apps, badges and the search button. A Home Screen with widgets is not recognized, so Home is pressed. */
function isHome({ labels }: Screen): boolean {
  const worded = labels.filter(({ text, inStatusBar }) => !inStatusBar && /\p{L}/u.test(text));
  const apps = worded.filter(({ icon }) => icon);
  return apps.length >= FEWEST_HOME_APPS && worded.length - apps.length <= 1;
}

/** Movement in a video that was already playing does not count. */
function isAnother(a: Baseline, b: Screen): boolean {
  return shareOfWindow(differences(a, b, a.restless)) >= ANOTHER_SCREEN;
}
