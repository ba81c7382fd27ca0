import { unescape } from "node:querystring";
import { within } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import { type Call, type Result, withNotes } from "../core/tool.ts";
import { leniently } from "./document.ts";
import type { Download } from "./downloads.ts";
import type { HistoryAction } from "./driver.ts";
import { NAVIGATION_TIMEOUT_MS, navigationFailed, type Page } from "./page.ts";
import { leaveSignIn } from "./secret-entry.ts";
import type { BrowserSession } from "./session.ts";
import { arrivalView, STILL_BUSY, viewAfter } from "./views.ts";

const DOWNLOAD_PATIENCE_MS = 10_000;

export async function navigate(
  session: BrowserSession,
  to: URL | HistoryAction,
  call: Call,
): Promise<Result> {
  const page = await session.current(call);
  await leaveSignIn(page);
  if (!await isHung(page)) return session.run(call, (page) => load(session, page, to, call));

  // A hung page would hold up its own unloading, so the tab is replaced.
  const { url } = await page.tab.summary();
  await session.replace(page, call);
  const destination = to instanceof URL
    ? to
    : to === "reload"
    ? session.reach.resolve(url)
    : new URL("about:blank");
  const result = await session.run(call, (fresh) => load(session, fresh, destination, call));
  return withNotes(result, [`tab ${page.id} was hung, so a new tab has taken its place`]);
}

async function isHung(page: Page): Promise<boolean> {
  if (page.state.dialog || page.state.isNavigating || !page.state.documents) return false;
  // Secrets typed into this page are collected on the way, before it is gone.
  const answers = page.send(page.tab.main, { method: "check", args: [[]] }).then(() => false, () => false);
  return await within(
    answers,
    page.isHung ? 300 : 2_500,
    () => !page.state.dialog && !page.state.isNavigating,
  );
}

async function load(
  session: BrowserSession,
  page: Page,
  to: URL | HistoryAction,
  call: Call,
): Promise<Result> {
  const { state, tab } = page;
  const { documents } = state;
  const startedAt = performance.now();
  if (to instanceof URL) page.reach.noteOpened(to);
  if (to instanceof URL) page.services.secrets.add(unescape(to.password));
  state.update({ arrival: {} });
  // The app may answer this itself, and then its work is waited for like an action's.
  const mayStay = to instanceof URL ? to.hash !== "" : to !== "reload";
  const watched = mayStay && !state.isNavigating ? await leniently(page.document()) : undefined;
  await (watched && leniently(watched.ask("beginKeys")));
  const isOver = () => !state.isNavigating || state.ending;
  const arrived = tab.navigate(to).then(() => state.until(isOver, NAVIGATION_TIMEOUT_MS, call.signal));
  try {
    while (!await within(arrived, NAVIGATION_TIMEOUT_MS, () => false, call.signal)) {
      if (!state.dialog) {
        throw new ToolError("timeout", `the server sent no page within ${NAVIGATION_TIMEOUT_MS / 1000} s.`);
      }
      await state.until(() => !state.dialog, NAVIGATION_TIMEOUT_MS);
    }
  } catch (error) {
    await tab.stopLoading();
    watched?.ask("abandon").catch(() => {});
    throw error;
  }

  const { error, refusal } = state.arrival;
  if (refusal || error) watched?.ask("abandon").catch(() => {});
  if (refusal) throw new ToolError("policy_denied", `${refusal}.`, { details: state.takeEvents() });
  if (state.documents === documents) {
    if (error) throw navigationFailed(error);
    // The file is all that this call was for.
    const isThisOne = (download: Download) => download.requestedAt >= startedAt;
    await session.downloads?.untilEnded(DOWNLOAD_PATIENCE_MS, isThisOne, call.signal);
    return stayed(page, to, call);
  }
  const { notes = [], ...arrival } = await arrivalView(page, call, "bars");
  const { status } = state.arrival;
  return { ...arrival, notes: [...(status ? [`HTTP ${status}`] : []), ...notes] };
}

/** The document is the same: the address was an anchor, an app's own route or a download. */
async function stayed(page: Page, to: URL | HistoryAction, call: Call): Promise<Result> {
  const { isBusy } = await page.read((document) =>
    document.ask("settle", { isInBatch: call.isFollowedByInput })
  );
  const hasMoved = typeof to === "string" || page.told?.url !== (await page.document()).url;
  const notes = [...(hasMoved ? [] : ["the tab stayed on its page"]), ...(isBusy ? [STILL_BUSY] : [])];
  return { notes, isBusy, view: await viewAfter(page, call) };
}
