import { describe } from "../dom/describe.ts";
import { isNativeField, roleOf } from "../dom/roles.ts";
import { asShown } from "../dom/secrets.ts";
import { isInReach, isSeen, type Look } from "../dom/visibility.ts";
import { LineBuffer } from "./line-buffer.ts";
import { isRealField } from "./targets.ts";
import type { Writer } from "./walk.ts";

/** Enough to understand the markup and write a selector. Others can hold tokens and unseen text. */
const KEPT_ATTRIBUTES = new Set(
  ("id class role href src alt type name for placeholder title action method colspan rowspan lang dir open " +
    "disabled required readonly contenteditable data-testid aria-label aria-expanded aria-selected aria-checked")
    .split(" "),
);
const VOID = new Set("area br col embed hr img input source track wbr".split(" "));

/** Writes the visible part of the page as HTML, without scripts, comments, hidden fields or secrets. */
export class HtmlWriter implements Writer {
  readonly out = new LineBuffer();
  readonly wantsText = true;
  readonly isBetweenLines = true;

  open(look: Look): boolean {
    const { element } = look;
    const tag = element.localName;
    const isField = isNativeField(element);
    if (isField && !isRealField(look)) return false;
    if (!look.isInline) this.out.endLine();

    const shown = isField || isSeen(look) || isInReach(look) && !element.textContent;
    const attributes = element.getAttributeNames().filter((name) => shown && KEPT_ATTRIBUTES.has(name)).map(
      (name) => {
        const value = asShown(element.getAttribute(name)!);
        return [name, value.startsWith("data:") ? "data:…" : value.slice(0, name === "href" ? 2000 : 200)];
      },
    );
    if (isField) {
      const { value, states } = describe(element);
      if (value) attributes.push(["value", value]);
      if (states?.includes("checked")) attributes.push(["checked", ""]);
    }
    const written = attributes.map(([name, value]) =>
      value ? ` ${name}="${escapeHtml(value).replaceAll('"', "&quot;")}"` : ` ${name}`
    );
    this.out.append(`<${tag}${written.join("")}>`);
    if (roleOf(element) === "iframe" && shown) this.out.add(describe(element));
    return true;
  }

  close({ element, isInline }: Look): void {
    if (!VOID.has(element.localName)) this.out.append(`</${element.localName}>`);
    if (!isInline) this.out.endLine();
  }

  text(text: string, look: Look): void {
    this.out.write(escapeHtml(text), look, true);
  }
}

function escapeHtml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
