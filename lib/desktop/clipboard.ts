import { ToolError } from "../core/errors.ts";
import type { Desktop } from "./desktop.ts";

export const CONCEALED = "org.nspasteboard.ConcealedType";
export const TRANSIENT = "org.nspasteboard.TransientType";
/** Reading such an item fetches it from another device. */
export const REMOTE = "com.apple.is-remote-clipboard";
/** Reading such an item can make its owner write files. */
const PROMISED = "com.apple.pasteboard.promised-file";
const LARGEST_BYTES = 64 * 1024 * 1024;
/** How long a paste that was not seen to end may still be on its way. A phone has been over 10 s late. */
const PENDING_MS = 60_000;

/** The latest loan whose paste was not seen to end. Until `until`, the person's clipboard must not go back. */
const pending = new WeakMap<Desktop, { loan: ClipboardLoan; until: number }>();

/** What became of the person's clipboard: set aside, left uncopied as a secret, or impossible to copy. */
type Kept = "saved" | "secret" | keyof typeof UNSAVABLE;

const UNSAVABLE = {
  remote: "was copied on another device",
  promised: "holds files that are not written yet",
  too_large: "is over 64 MB",
  unreadable: "gave none of its content",
};

export interface LoanTerms {
  /** Keeps the text off Universal Clipboard, which is the route to an iPhone. */
  thisMacOnly: boolean;
  /** An item with one of these types is never copied, and the clipboard is cleared afterwards. */
  secretTypes: string[];
  /** Whether to overwrite a clipboard that cannot be set aside. */
  overwrite: boolean;
}

/** The clipboard, holding noracu's text. End it with `giveBack` or `giveBackLater`. */
export class ClipboardLoan {
  private constructor(
    private readonly desktop: Desktop,
    /** Require it of the keystroke, so that nothing but the text can be pasted. */
    readonly changeCount: number,
    readonly kept: Kept,
  ) {}

  /** Sets the clipboard aside and writes the text. If it refuses, the clipboard is untouched. */
  static async take(desktop: Desktop, text: string, terms: LoanTerms): Promise<ClipboardLoan> {
    const { changeCount, items } = await desktop.helper("pasteboardTypes", {});
    const types = items.flat();
    let kept: Kept;
    const earlier = pending.get(desktop)?.loan;
    // The clipboard still holds that loan's text, and the helper what the person had.
    if (earlier?.changeCount === changeCount && earlier.#hasCopy) kept = earlier.kept;
    else if (types.some((type) => terms.secretTypes.includes(type))) kept = "secret";
    else if (types.includes(REMOTE)) kept = "remote";
    else if (types.some((type) => type.startsWith(PROMISED))) kept = "promised";
    else {
      const guarded = { changeCount, forbidden: [...terms.secretTypes, REMOTE] };
      const { status } = await desktop.helper("pasteboardSave", { guarded, maxBytes: LARGEST_BYTES });
      if (status === "changed") throw changedError();
      kept = status;
    }
    if (kept !== "saved" && kept !== "secret" && !terms.overwrite) {
      throw new ToolError(
        "policy_denied",
        `the person's clipboard ${
          UNSAVABLE[kept]
        }, so it could not be put back after a paste. mac_paste with force loses it.`,
      );
    }
    const written = await desktop.helper("pasteboardWrite", {
      changeCount,
      text,
      thisMacOnly: terms.thisMacOnly,
    });
    if (written.changeCount !== undefined) return new ClipboardLoan(desktop, written.changeCount, kept);
    await forget(desktop);
    throw changedError();
  }

  get #hasCopy(): boolean {
    return this.kept === "saved" || this.kept === "secret";
  }

  /** For a paste that is over, or was never sent. An earlier one that may still be pending puts it off. */
  async giveBack(): Promise<Fate> {
    const earlier = pending.get(this.desktop);
    const waitMs = (earlier?.until ?? 0) - performance.now();
    if (waitMs > 0) earlier!.loan = this;
    if (!this.#hasCopy) return "left";
    const { status } = await this.desktop.helper("pasteboardRestore", {
      changeCount: this.changeCount,
      clear: this.kept === "secret",
      afterSeconds: waitMs > 0 ? waitMs / 1000 : undefined,
    });
    return status === "later" && this.kept === "secret" ? "clearedLater" : status;
  }

  /** For a paste that may still be on its way, and would otherwise bring the person's own content. */
  giveBackLater(): Promise<Fate> {
    pending.set(this.desktop, { loan: this, until: performance.now() + PENDING_MS });
    return this.giveBack();
  }
}

export const FATES = {
  restored: "the person's clipboard is back",
  later: "the text is still on the clipboard; the person's own comes back within a minute",
  cleared: "the clipboard is now empty: what it held was a secret or passing item, or could not be put back",
  clearedLater:
    "the text is still on the clipboard, which held a secret or passing item, and empties within a minute",
  changed: "something else wrote to the clipboard meanwhile, and that was left alone",
  left: "the text replaced the person's clipboard, which could not be copied",
  lost: "the text replaced the person's clipboard, whose copy was lost with the helper",
};

export type Fate = keyof typeof FATES;

/** No clipboard has this count, so the helper only drops its copy. */
async function forget(desktop: Desktop): Promise<void> {
  await desktop.helper("pasteboardRestore", { changeCount: -1, clear: false }).catch(() => {});
}

export function changedError(): ToolError {
  return new ToolError("not_actionable", "the clipboard changed just then. Try again.");
}
