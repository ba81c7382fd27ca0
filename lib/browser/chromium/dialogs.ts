import type { TabState } from "../tab-state.ts";
import type { Session } from "./connection.ts";

/** Carries a tab's dialogs into its state. `onStay` is called when one that asks whether to leave is dismissed. */
export function followDialogs(session: Session, state: TabState, onStay: () => void): void {
  let isLeaving = false;
  session.on("Page.javascriptDialogOpening", ({ type, message, defaultPrompt: defaultText = "" }) => {
    isLeaving = type === "beforeunload";
    state.openDialog({
      type,
      message,
      defaultText,
      async answer({ accept, text = defaultText }) {
        await session.send("Page.handleJavaScriptDialog", { accept, promptText: text });
      },
    });
  });
  // The person may have answered it in the window.
  session.on("Page.javascriptDialogClosed", ({ result }) => {
    if (isLeaving && !result) onStay();
    isLeaving = false;
    state.update({ dialog: undefined });
  });
}
