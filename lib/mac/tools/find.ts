import * as z from "zod";
import { arg } from "../../core/arguments.ts";
import { defineTool, type Tool } from "../../core/tool.ts";
import { Fit, fitter } from "../../loop/match.ts";
import type { Mac } from "../mac.ts";
import { MENU_BAR } from "../menus.ts";
import { linesAround } from "../view/elements.ts";
import type { Node } from "../view/nodes.ts";
import type { NodeLine } from "../view/outline.ts";
import { MOST_NODES } from "../view/snapshot.ts";
import { macArg } from "./arguments.ts";

export function findTool(mac: Mac): Tool {
  return defineTool({
    name: "mac_find",
    description:
      "Find elements in all of an app's windows by text, role or identifier. Role menuitem searches its menus.",
    schema: z.strictObject({
      app: macArg.app.optional(),
      text: arg.phrase.optional(),
      role: z.string().trim().min(1).max(60).optional(),
      id: arg.phrase.optional(),
      limit: arg.limit.optional(),
    }),
    effect: "observe",
    check: ({ text, role, id }) => text ?? role ?? id ? undefined : "give text, role or id",
    async run({ app: query, text, role, id, limit = 20 }) {
      const desktop = await mac.state();
      const app = mac.lastApp = await mac.app(desktop, query);
      const kind = role?.toLowerCase().replace(/^ax|[\s_-]/g, "");
      const inMenus = kind === "menuitem" || kind === "menubaritem";
      const snapshot = await mac.read(
        desktop,
        app,
        inMenus ? MENU_BAR : { scope: "app", maxNodes: MOST_NODES },
      );
      const fit = text === undefined ? () => Fit.Exact : textFit(text);
      const kindsOf = (node: Node) =>
        [node.item().role, node.ax.role, node.ax.subrole].map((one) => one?.toLowerCase().replace(/^ax/, ""));
      // A row matches by the text of any of its cells.
      const fitOf = (node: Node): Fit => kind === "row" ? Math.max(...node.all().map(fit)) : fit(node);
      const labelled = new Set(snapshot.nodes.map((node) => node.label));
      const matches = snapshot.nodes
        .filter((node) =>
          (!kind || kindsOf(node).includes(kind)) && (id === undefined || node.ax.identifier === id)
        )
        .filter((node) => kind || id || !labelled.has(node))
        .map((node) => ({ node, fit: fitOf(node) })).filter(({ fit }) => fit > Fit.None)
        .sort((a, b) => b.fit - a.fit).map(({ node }) => node);

      const lines = [...Map.groupBy(matches.slice(0, limit), (node) => node.chain.at(-1)!)].flatMap((
        [root, nodes],
      ) => [
        ...snapshot.linesOf([root]).slice(0, root.ax.role === "AXWindow" && !nodes.includes(root) ? 1 : 0),
        ...inMenus ? nodes.map(menuPathLine) : linesAround(snapshot, nodes, Boolean(kind || id)),
      ]);
      const hasHiddenRows = snapshot.nodes.some(({ ax, children }) => (ax.rowCount ?? 0) > children.length);
      return {
        notes: [
          matches.length > limit
            ? `the best ${limit} of ${matches.length} matches`
            : matches.length
            ? ""
            : "no match",
          snapshot.look.cut ? "the app is too large to search whole" : "",
          hasHiddenRows && !matches.length ? "table rows that are out of sight were not searched" : "",
        ].filter(Boolean),
        content: { lines: mac.elements.publish(snapshot, lines) },
      };
    },
  });
}

/** Whether the text is in the node's name or value. */
export function textFit(text: string): (node: Node) => Fit {
  const fit = fitter(text);
  return (node) => {
    const texts = [
      node.isControl ? node.name : node.ownName,
      node.isToggle ? "" : String(node.ax.value ?? ""),
      node.ax.help ?? "",
    ];
    return Math.max(...texts.map((one) => one ? fit(one) : Fit.None));
  };
}

function menuPathLine(node: Node): NodeLine {
  const path = (node.parent?.path ?? []).map((name) => `${name} >`);
  return { parts: [...path, { ...node.item(), node }], nodes: [node] };
}
