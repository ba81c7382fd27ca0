// Enters a secret that the model knows only by name.
import { ToolError } from "../core/errors.ts";
import type { Call } from "../core/tool.ts";
import type { Action } from "./action.ts";
import { type ElementRef, leniently } from "./document.ts";
import type { Page } from "./page.ts";
import type { DialogAnswer } from "./tab-state.ts";

/**
 * A document's origin never changes, and no other document takes its requests. So the value goes nowhere but to the
 * origin that was judged. Gives the field, and the value that it should now hold.
 */
export async function fillSecret(
  action: Action,
  target: ElementRef,
  name: string,
): Promise<ElementRef & { value: string }> {
  const { document } = target;
  const permit = document.page.services.namedSecrets.permit(name, { origin: document.origin });
  const { handle } = await action.prepareKeys(target, () => document.ask("readyField", target.handle, ""));
  permit.requireField(await document.ask("isForSecrets", handle));
  const secret = await permit.value(action.call.signal);
  const field = { document, handle };
  // The password manager may have taken long, so the field is checked again.
  await action.prepareKeys(field, () => document.ask("readyField", handle, ""));
  await document.ask("requireFit", handle, secret, permit.takesAnyField);
  document.page.state.held.expect(secret.trim());
  let value = secret;
  await action.send(async () =>
    void (value = await document.ask("insertSecret", handle, secret, permit.takesAnyField))
  );
  return { ...field, value };
}

/** The answer with the secret's value as its password. It is for the server that asks now, and never for a later one. */
export async function withSignIn(
  { state, services }: Page,
  call: Call,
  { secret, ...answer }: DialogAnswer & { secret?: string },
): Promise<DialogAnswer> {
  const { dialog } = state;
  const origin = dialog?.origin;
  if (origin === undefined) {
    if (answer.user === undefined) return answer;
    throw new ToolError(
      "invalid_arguments",
      "user is for an open sign-in dialog. Load the page that asks for one first.",
    );
  }
  if (!answer.accept) return answer;
  if (answer.user === undefined) {
    throw new ToolError("invalid_arguments", "a sign-in needs user, with text or secret.");
  }
  const text = secret
    ? await services.namedSecrets.permit(secret, { origin }).value(call.signal)
    : answer.text ?? "";
  if (state.dialog !== dialog) {
    throw new ToolError("not_actionable", "the sign-in dialog has closed. Load the page again.");
  }
  services.secrets.add(text, { origin });
  return { ...answer, text };
}

/** Unlike a page's dialog, a sign-in does not keep the tab from going elsewhere. */
export async function leaveSignIn(page: Page): Promise<void> {
  const { state, suspended } = page;
  const { dialog } = state;
  if (dialog?.type !== "sign-in") return;
  state.update({ dialog: undefined });
  await dialog.answer({ accept: false });
  await leniently(Promise.resolve(suspended));
}
