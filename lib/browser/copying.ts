// What a page has put on the clipboard, and where that may be pasted.
import { capped } from "../core/capped.ts";
import { ToolError } from "../core/errors.ts";
import { type Chord, isPasteChord } from "../core/keys.ts";
import type { Copied } from "../page/protocol.ts";
import type { Secrets } from "../policy/secrets.ts";
import type { TabState } from "./tab-state.ts";

/** The servers whose browser last copied a secret. */
const holdingSecret = new WeakSet<Secrets>();

export function reportCopied({ text, isSeen }: Copied, state: TabState, secrets: Secrets): void {
  const shown = secrets.redact(text);
  if (shown.includes("[redacted")) holdingSecret.add(secrets);
  else if (isSeen) holdingSecret.delete(secrets);
  if (text) state.report("copied: ", capped(shown, 500));
  else state.report("(copied something that is no text)");
}

/** A paste would take a secret to an origin, or into a field, that it is not bound to. */
export function refuseSecretPaste(chord: Chord, secrets: Secrets): void {
  if (isPasteChord(chord) && holdingSecret.has(secrets)) {
    throw new ToolError(
      "policy_denied",
      "a secret has been copied, so it is not pasted. Give its name to browser_fill as secret.",
    );
  }
}
