// Puts a named secret into a field. Keys would go to whichever frame had taken the focus meanwhile.
import { describe } from "../dom/describe.ts";
import { takesText } from "../dom/roles.ts";
import { codeBoxesOf, markSecret } from "../dom/secrets.ts";
import { focusedElement } from "../dom/tree.ts";
import { elementOf } from "../identity/handles.ts";
import { Refusal } from "../protocol.ts";

/** Throws if the element takes no text at all. */
export function isForSecrets(handle: number): boolean {
  const field = elementOf(handle);
  if (!takesText(field)) throw new Refusal("not_actionable", "a secret needs a text field.");
  return describe(field).takesSecret === true;
}

/** What `insertSecret` checks, for a refusal that is known to have sent nothing. */
export function requireFit(handle: number, value: string, takesAnyField: boolean): void {
  partsFor(handle, value, takesAnyField);
}

/** Checks and writes in one task. Returns what the field itself was given. */
export function insertSecret(handle: number, value: string, takesAnyField: boolean): string {
  const [target, parts] = [elementOf(handle), partsFor(handle, value, takesAnyField)];
  for (const [field, text] of parts) {
    markSecret(field);
    field.focus({ preventScroll: true });
    // The page's own listeners have run by now, and may have passed the focus on.
    if (focusedElement() !== field) {
      throw new Refusal("focus_lost", "the page moved the focus away from the field.");
    }
    if (field.isContentEditable) getSelection()!.selectAllChildren(field);
    else field.select();
    document.execCommand("insertText", false, text);
  }
  return parts.get(target as HTMLInputElement)!;
}

/** The boxes of a code get a character each. */
function partsFor(handle: number, value: string, takesAnyField: boolean): Map<HTMLInputElement, string> {
  if (!isForSecrets(handle) && !takesAnyField) {
    throw new Refusal("policy_denied", "the field is no longer one for secrets.");
  }
  const field = elementOf(handle) as HTMLInputElement;
  if (field.localName === "input" && value.includes("\n")) {
    throw new Refusal(
      "not_actionable",
      "the secret has several lines, and the field takes one. Its command may print too much.",
    );
  }
  const boxes = field.maxLength === 1 ? codeBoxesOf(field) : [];
  const characters = boxes.length ? [...value.replace(/[\s-]/g, "")] : [];
  if (
    boxes.length ? characters.length !== boxes.length : field.maxLength >= 0 && value.length > field.maxLength
  ) {
    throw new Refusal("not_actionable", "the secret's length does not fit the field.");
  }
  return new Map(boxes.length ? boxes.map((box, at) => [box, characters[at]!]) : [[field, value]]);
}
