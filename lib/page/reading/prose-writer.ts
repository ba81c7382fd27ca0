import { describe, textOfField } from "../dom/describe.ts";
import { isNativeField } from "../dom/roles.ts";
import { isSecretField } from "../dom/secrets.ts";
import { isSeen, type Look } from "../dom/visibility.ts";
import { BlockWriter, type Scope } from "./block-writer.ts";

const EMPHASIS: Record<string, string> = {
  strong: "**",
  b: "**",
  em: "*",
  i: "*",
  code: "`",
  del: "~~",
  s: "~~",
};

/** Writes a page for reading: Markdown, or the same without markup. */
export class ProseWriter extends BlockWriter {
  /** Markup that is written only once some visible text follows. */
  #opening = "";
  #inCode = 0;
  #tablesWithHead = new WeakSet<Element>();

  constructor(private readonly markdown: boolean) {
    super();
  }

  protected isOneLine(): boolean {
    return false;
  }

  protected bulletOf(_look: Look, role: string): string | undefined {
    return role === "listitem" && this.markdown ? "- " : undefined;
  }

  override text(text: string, look: Look): void {
    if (this.#opening && /\S/.test(text)) {
      if (/^\s/.test(text)) this.out.space();
      this.out.markUp(this.#opening);
      this.#opening = "";
      super.text(text.trimStart(), look);
    } else super.text(text, look);
  }

  protected writeElement(look: Look, role: string, scope: Scope): boolean {
    const { element } = look;
    if (role === "iframe" || isNativeField(element)) {
      if (!isSeen(look)) return false;
      const control = describe(element, role);
      const isLong = element.localName === "textarea" && !isSecretField(element);
      if (isLong) this.text(textOfField(element), look);
      else this.out.add({ ...control, element: role === "iframe" ? element : undefined });
      return false;
    }
    if (this.markdown) this.#writeMarkup(look, role, scope);
    else if (role === "heading" && scope.joins) this.out.lead = undefined;
    return true;
  }

  #writeMarkup(look: Look, role: string, scope: Scope): void {
    const { out } = this;
    const { element } = look;
    const tag = element.localName;
    if (tag === "pre" && this.isBetweenLines) {
      out.rule("```");
      this.#inCode++;
      scope.onClose = () => (this.#inCode--, out.rule("```"));
    } else if (this.#inCode) return;
    else if (element instanceof HTMLAnchorElement && /^(https?|mailto|tel|file):/.test(element.href)) {
      this.#surround(scope, "[", `](${shortHref(element)})`);
    } else if (element instanceof HTMLImageElement && element.alt.trim() && isSeen(look)) {
      this.text(
        `![${element.alt.slice(0, 160)}](${element.src.startsWith("http") ? element.src : ""})`,
        look,
      );
    } else if (EMPHASIS[tag]) this.#surround(scope, EMPHASIS[tag], EMPHASIS[tag]);
    else if (tag === "blockquote" && this.isBetweenLines) out.indent += "> ";
    else if (role === "row" && scope.joins) {
      out.append("| ");
      const table = element.closest("table,[role=table],[role=grid]") ?? element;
      const isHead = !this.#tablesWithHead.has(table);
      this.#tablesWithHead.add(table);
      scope.onClose = () => {
        out.space();
        out.append("|");
        if (isHead) out.rule(`|${"---|".repeat(scope.cells!)}`);
      };
    }
  }

  #surround(scope: Scope, before: string, after: string): void {
    this.#opening += before;
    scope.onClose = () => {
      if (this.#opening) this.#opening = this.#opening.slice(0, -before.length);
      else this.out.markUp(after);
    };
  }
}

/** A link within the page needs only its fragment. */
function shortHref({ href, hash }: HTMLAnchorElement): string {
  return hash && href === location.href.split("#", 1)[0] + hash ? hash : href;
}
