import * as z from "zod";
import { arg } from "../../core/arguments.ts";
import type { Line } from "../../core/content.ts";
import { poll } from "../../core/deadline.ts";
import { type ErrorCode, onCode, ToolError } from "../../core/errors.ts";
import { defineTool, type Tool } from "../../core/tool.ts";
import { Fit, fitter } from "../../loop/match.ts";
import { cardLines, cardsOf } from "../cards.ts";
import { appLine } from "../../desktop/guards.ts";
import type { Mac } from "../mac.ts";
import { openMenus } from "../menus.ts";
import { linesAround } from "../view/elements.ts";
import { shown, windowItem } from "../view/outline.ts";
import { MOST_NODES } from "../view/snapshot.ts";
import { macArg } from "./arguments.ts";
import { textFit } from "./find.ts";

const USUAL_MS = 10_000;
const MOST_SHOWN = 5;
/** An app that is starting or busy is worth waiting for. */
const TRANSIENT_CODES: ErrorCode[] = ["timeout", "element_no_longer_valid", "internal_error"];

const schema = z.strictObject({
  condition: z.enum(["window", "text", "element", "menu", "sheet", "app", "notification"]),
  gone: z.boolean().optional(),
  app: macArg.app.optional(),
  text: arg.phrase.optional(),
  element_index: arg.index.optional(),
  timeout_ms: arg.timeout.optional(),
});
type Wait = z.output<typeof schema>;

/** Gives the matching lines once the wait is over. `unsure`: a truncated reading cannot prove absence. */
type Finding = (() => Line[] | Promise<Line[]>) | "absent" | "unsure";

export function waitTool(mac: Mac): Tool {
  return defineTool({
    name: "mac_wait",
    description: "Wait until something is there (an element: enabled), or gone. text narrows it.",
    schema,
    effect: ({ condition }) => condition === "notification" ? "private" : "observe",
    worstEffect: "private",
    waitMs: ({ timeout_ms = USUAL_MS }) => timeout_ms,
    check({ condition, text, app, element_index }) {
      if (condition === "text" && !text) return "text is required";
      if (condition === "app" && !app) return "app is required";
      if (condition === "element" && !text && !element_index) return "give element_index or text";
    },
    async run(args, { signal }) {
      const isAppless = args.condition === "notification" ||
        (args.condition === "element" && args.element_index);
      // The app is fixed at the start, or the wait would follow the focus around.
      const app = args.app ??
        (isAppless ? undefined : `pid:${(mac.lastApp ?? await mac.app(await mac.state())).pid}`);
      const { timeout_ms: timeoutMs = USUAL_MS, gone } = args;
      const found = await poll(async () => {
        const finding = await look(mac, { ...args, app }).catch(onCode(TRANSIENT_CODES, "unsure"));
        if (gone) return finding === "absent" ? () => [] : undefined;
        return typeof finding === "function" ? finding : undefined;
      }, { timeoutMs, everyMs: 200, signal });
      if (!found) {
        throw new ToolError(
          "timeout",
          `the ${args.condition} ${gone ? "was not seen to go" : "did not appear"} within ${timeoutMs} ms.`,
        );
      }
      return { notes: [gone ? "gone" : "found"], content: { lines: await found() } };
    },
  });
}

async function look(mac: Mac, { condition, app: query, text, element_index, gone }: Wait): Promise<Finding> {
  const state = await mac.state();
  const says = (...texts: (string | undefined)[]) =>
    text === undefined || fitter(text)(texts.join(" ")) > Fit.None;
  if (condition === "notification") {
    const cards = await cardsOf(mac, state);
    const wanted = cards.map(({ node }) =>
      says(node.ownName, ...node.texts()) && (!query || fitter(query)(node.ownName) > Fit.None)
    );
    return wanted.includes(true)
      ? async () => (await cardLines(mac, cards)).filter((_, position) => wanted[position])
      : "absent";
  }
  if (condition === "element" && element_index) {
    const target = await mac.peek(element_index).catch(onCode(["element_no_longer_valid"], undefined));
    if (!target) return "absent";
    const { snapshot, node } = target;
    const isReady = node.ax.enabled !== false && says(node.name, String(node.ax.value ?? ""));
    return gone || isReady
      ? () => mac.elements.publish(snapshot, [{ parts: [shown(node)], nodes: [node] }])
      : "unsure";
  }

  if (!(await mac.running(state, query!)).length) return "absent";
  const app = await mac.app(state, query);
  if (condition === "app") return () => [appLine(app)];
  if (condition === "window") {
    const windows = (await mac.see(app, { scope: "none" })).look.windows.filter(({ role, title }) =>
      role === "AXWindow" && says(title)
    );
    return windows.length
      ? () => windows.map(({ title, id }) => ({ parts: [windowItem(title, id)] }))
      : "absent";
  }
  if (condition === "menu" || condition === "sheet") {
    const all = await mac.see(app, { scope: "app" });
    const { snapshot, roots } = condition === "menu"
      ? await openMenus(mac, all)
      : { snapshot: all, roots: all.nodes.filter((node) => node.isDialog) };
    const wanted = roots.filter((root) => says(...root.all().map(({ name }) => name)));
    return wanted.length ? () => mac.elements.publish(snapshot, snapshot.linesOf(wanted)) : "absent";
  }
  const snapshot = await mac.read(state, app, { scope: "app", maxNodes: MOST_NODES });
  const fit = textFit(text!);
  const nodes = snapshot.nodes.filter((node) =>
    fit(node) > Fit.None && (condition === "text" || (node.isControl && (gone || node.ax.enabled !== false)))
  );
  if (nodes.length) {
    return () => mac.elements.publish(snapshot, linesAround(snapshot, nodes.slice(0, MOST_SHOWN)));
  }
  return snapshot.look.cut ? "unsure" : "absent";
}
