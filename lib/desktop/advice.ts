// What the person must do about a missing permission.
import { visibleText } from "../view/escape.ts";

export const PANES = { accessibility: "Accessibility", screenRecording: "Screen Recording" };

/** The program that macOS grants permissions to. */
export interface Holder {
  name: string;
  path?: string;
  bundleId?: string;
  /** An executable that is no app. It is known by its path, and System Settings may not list it unasked. */
  isBare?: boolean;
}

/** The holder is the person's own program, not a surface, so its name may stand outside the fence. */
export function holderName(holder?: Holder): string {
  const name = holder?.isBare
    ? visibleText(holder.path!).replace(/[\n<>]/g, "")
    : holder?.name.replace(/[^\p{L}\p{N} .+-]/gu, "").slice(0, 40);
  return name || "the app that started noracu";
}

export function grantSteps(kind: keyof typeof PANES, holder?: Holder): string {
  const place = `System Settings > Privacy & Security > ${PANES[kind]}`;
  return holder?.isBare
    ? `in ${place}, then restart the client. If it is not listed, add it with + and then Command-Shift-G.`
    : `in ${place}, then restart ${holderName(holder)}.`;
}

export function permissionAdvice(kind: keyof typeof PANES, holder?: Holder): string {
  return `macOS has not given ${PANES[kind]} to ${holderName(holder)}. The person must switch it on ` +
    grantSteps(kind, holder);
}
