import { ToolError } from "../core/errors.ts";
import type { Desktop } from "./desktop.ts";

export const CONCEALED = "org.nspasteboard.ConcealedType";
export const TRANSIENT = "org.nspasteboard.TransientType";
/** Reading such an item fetches it from another device. */
export const REMOTE = "com.apple.is-remote-clipboard";
/** Reading such an item can make its owner write files. */
const PROMISED = "com.apple.pasteboard.promised-file";
const LARGEST_BYTES = 64 * 1024 * 1024;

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

/** The clipboard, holding noracu's text. End it with `giveBack` or `abandon`, when the surface allows. */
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
    if (types.some((type) => terms.secretTypes.includes(type))) kept = "secret";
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
        }, so it could not be put back. Use mac_type, or force to lose it.`,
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

  /** `changed`: something else wrote meanwhile, and that stays. `left`: there was nothing to put back. */
  async giveBack(): Promise<"restored" | "cleared" | "changed" | "left"> {
    if (this.kept !== "saved" && this.kept !== "secret") return "left";
    const request = { changeCount: this.changeCount, clear: this.kept === "secret" };
    return (await this.desktop.helper("pasteboardRestore", request)).status;
  }

  /** Leaves the text where it is, because the paste may still be on its way. */
  abandon(): Promise<void> {
    return forget(this.desktop);
  }
}

/** No clipboard has this count, so the helper only drops its copy. */
async function forget(desktop: Desktop): Promise<void> {
  await desktop.helper("pasteboardRestore", { changeCount: -1, clear: false }).catch(() => {});
}

export function changedError(): ToolError {
  return new ToolError("not_actionable", "the clipboard changed just then. Try again.");
}
