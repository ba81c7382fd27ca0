// The phone's own Paste button takes the Mac's clipboard, which is the person's.
import { ToolError } from "../core/errors.ts";
import { REMOTE } from "../desktop/clipboard.ts";
import type { Desktop } from "../desktop/desktop.ts";
import { skeleton } from "../desktop/likeness.ts";
import type { Spot } from "./area.ts";
import type { PhoneLabel } from "./labels.ts";

export const PASTE_REFUSAL = "that would paste the person's clipboard into the phone. Use phone_type.";

const NAMES = new Set(
  "Paste Einsetzen Coller Pegar Incolla Colar Plak Wklej Yapıştır Вставить ペースト 粘贴 貼上 붙여넣기".split(
    " ",
  ).map(skeleton),
);

/** What was last copied on another device may be pasted, since that is how the phone's own copy shows on the Mac. */
export async function refusePasteButton(
  desktop: Desktop,
  labels: PhoneLabel[],
  { x, y }: Spot,
): Promise<void> {
  const isPressed = (label: PhoneLabel) =>
    Math.abs(x - label.x) < label.width && Math.abs(y - label.y) < 1.5 * label.height;
  if (!labels.some((label) => isPressed(label) && NAMES.has(skeleton(label.text)))) return;
  const types = (await desktop.helper("pasteboardTypes", {})).items.flat();
  if (!types.length || types.includes(REMOTE)) return;
  throw new ToolError(
    "policy_denied",
    PASTE_REFUSAL,
  );
}
