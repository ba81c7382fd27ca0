// The notifications that Notification Center shows.
import type { Line } from "../core/content.ts";
import type { DesktopState } from "../desktop/native/helper-protocol.ts";
import type { FoundElement, Mac } from "./mac.ts";
import type { Node } from "./view/nodes.ts";

export const NOTIFICATION_CENTER = "com.apple.notificationcenterui";

export function isCard({ ax }: Node): boolean {
  return /^AXNotificationCenter(Banner|Alert)/.test(ax.subrole ?? "");
}

/** The app that a notification is from: its description starts with the name. */
export function senderOf(card: Node): string {
  return (card.ax.description ?? "").split(/[,،、，]/, 1)[0]!.trim();
}

/** Desktop widgets share the process, and a stack holds its cards. */
export async function cardsOf(mac: Mac, { apps }: DesktopState): Promise<FoundElement[]> {
  const center = apps.find(({ bundleId }) => bundleId === NOTIFICATION_CENTER);
  if (!center) return [];
  const snapshot = await mac.see(center, { scope: "app", depth: 16 });
  return snapshot.nodes.filter((node) => isCard(node) && !node.all().slice(1).some(isCard)).map((node) => ({
    snapshot,
    node,
  }));
}

export function titleOf(card: Node): string {
  return card.all().find(({ ax }) => ax.identifier === "title")?.name ?? card.texts()[0] ?? "";
}

/** Of each card. */
export async function buttonsOf(mac: Mac, cards: FoundElement[]): Promise<string[][]> {
  const { actions } = await mac.desktop.engine("actions", { refs: cards.map(({ node }) => node.ax.ref) });
  return actions.map((names) => names.filter((name) => name.startsWith("Name:")));
}

export async function cardLines(mac: Mac, cards: FoundElement[]): Promise<Line[]> {
  const buttonsOfEach = await buttonsOf(mac, cards);
  return cards.map(({ node }, position) => {
    const title = titleOf(node);
    const buttons = buttonsOfEach[position]!.map(actionName).join(", ");
    const body = node.texts().filter((text) => text !== title).join(" ");
    return {
      lead: `${position + 1}. `,
      parts: [
        { role: "app", name: senderOf(node) },
        { role: "title", name: title },
        ...[["body", body], ["buttons", buttons], ["id", node.ax.identifier]].flatMap(([role, value]) =>
          value ? [{ role: role!, value }] : []
        ),
      ],
    };
  });
}

/** A custom action's name runs over several lines, of which the first holds its caption. */
export function actionName(action: string): string {
  return /^Name:(.*)/.exec(action)?.[1] ?? action;
}
