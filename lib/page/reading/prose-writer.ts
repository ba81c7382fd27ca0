import { describe, textOfField } from "../dom/describe.ts";
import { isEditingHost, isNativeField } from "../dom/roles.ts";
import { cutShown, isSecretField } from "../dom/secrets.ts";
import { isSeen, type Look } from "../dom/visibility.ts";
import { drawnLines } from "../editors/flat-text.ts";
import { inputOf } from "../editors/surface.ts";
import { BlockWriter, type Scope } from "./block-writer.ts";
import { escaped } from "./markdown-escapes.ts";

const EMPHASIS: Record<string, string> = {
  strong: "**",
  b: "**",
  em: "*",
  i: "*",
  code: "`",
  del: "~~",
  s: "~~",
};

/** What stands between the parts of a formula that are drawn above one another. */
const JOINTS: Record<string, string> = { msup: "^", msub: "_", mfrac: "/" };

/** A picture that is no larger is an icon, in pixels. */
const LARGEST_ICON = 32;
const DRAWN_PART = "(an editor, as far as it is drawn: read it by itself for all its text)";
const CARD_PARTS = "h1,h2,h3,h4,h5,h6,p,ul,ol,pre,table";

/** Writes a page for reading: Markdown, or the same without markup. */
export class ProseWriter extends BlockWriter {
  /** Markup that is written only once some visible text follows. */
  #opening = "";
  /** The end of the link that the next text becomes. */
  #cardLink?: string;
  #inCode = 0;
  /** For each table that has begun, the words of its links that have an icon. */
  #tables = new WeakMap<Element, Set<string>>();
  /** Those of the table whose row is being written. */
  #iconLinks?: Set<string>;

  /** A file is rendered, so with `escapes` the page's own text cannot pass for markup. */
  constructor(private readonly markdown: boolean, private readonly escapes = false) {
    super();
  }

  protected isOneLine(): boolean {
    return false;
  }

  protected bulletOf(_look: Look, role: string): string | undefined {
    return role === "listitem" && this.markdown ? "- " : undefined;
  }

  override text(plain: string, look: Look): void {
    const isLiteral = !this.escapes || this.#inCode || look.element.closest("code");
    this.#write(isLiteral ? plain : escaped(plain, this.#opening || this.out.lastCharacter), look);
  }

  #write(marked: string, look: Look): void {
    let text = this.#inCell(marked);
    if (this.#cardLink && !this.#inCode && /\S/.test(text)) {
      text = text.replace(/\S(?:[^]*\S)?/, (words) => `[${words}${this.#cardLink}`);
      this.#cardLink = undefined;
    }
    if (this.#opening && /\S/.test(text)) {
      if (/^\s/.test(text)) super.text(/^\s+/.exec(text)![0], look);
      this.out.append(this.#opening);
      this.#opening = "";
      super.text(text.trimStart(), look);
    } else super.text(text, look);
  }

  protected writeElement(look: Look, role: string, scope: Scope): boolean {
    const { element } = look;
    const input = !look.isInline && inputOf(element);
    if (input) {
      if (isSecretField(input)) return false;
      const lines = drawnLines(element);
      if (this.isBetweenLines) this.out.rule(DRAWN_PART);
      if (this.markdown && this.isBetweenLines) this.#writeFence(scope, lines.join());
      return this.out.writeLines(lines), false;
    }
    if (this.isBetweenLines && isEditingHost(element) && hasUndrawnLines(element)) this.out.rule(DRAWN_PART);
    if (role === "iframe" || isNativeField(element)) {
      if (!isSeen(look)) return false;
      const control = describe(element, role);
      const isLong = element.localName === "textarea" && !isSecretField(element);
      const isTask = this.markdown && role === "checkbox" && !control.name && this.out.lead &&
        !this.out.lastCharacter;
      if (isTask) this.out.append(control.states?.includes("checked") ? "[x] " : "[ ] ");
      else if (isLong) this.text(textOfField(element), look);
      else {
        const [name, value, hint] = [control.name, control.value, control.hint].map((text) =>
          text && this.#inCell(text)
        );
        this.out.add({ ...control, name, value, hint, element: role === "iframe" ? element : undefined });
      }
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
    if (this.#inCode) return;
    const isCode = tag === "pre" ||
      (isEditingHost(element) && /mono/.test(look.style.fontFamily) &&
        !element.querySelector(":scope > :not(div)"));
    if (isCode && this.isBetweenLines) this.#writeFence(scope, element.textContent);
    else if (tag === "hr" && this.escapes && this.isBetweenLines) out.rule("***");
    else if (element instanceof MathMLElement) this.#writeMath(element, scope);
    else if (
      tag === "sup" && /\p{L}/u.test(out.lastCharacter) && /^\d/.test(element.textContent) &&
      !element.querySelector("a")
    ) {
      out.append("^");
    } else if (element instanceof HTMLAnchorElement && /^(https?|mailto|tel|file):/.test(element.href)) {
      if (!this.#isRepeatedAction(element)) this.#writeLink(element, scope);
    } else if (element instanceof HTMLImageElement && element.alt.trim() && isSeen(look)) {
      const alt = cutShown(element.alt.trim(), 160);
      if (!isIcon(element)) {
        this.#write(
          `![${this.escapes ? escaped(alt, "[") : alt}](${
            element.src.startsWith("http") ? element.src : ""
          })`,
          look,
        );
      } else if (element.closest("a,button,td,li")?.textContent.trim() !== alt) this.text(` ${alt} `, look);
    } else if (EMPHASIS[tag]) this.#surround(scope, EMPHASIS[tag], EMPHASIS[tag]);
    else if (tag === "blockquote" && this.isBetweenLines) out.indent += "> ";
    else if (role === "row" && scope.joins) {
      out.append("| ");
      const table = element.closest("table,[role=table],[role=grid]") ?? element;
      const isHead = !this.#tables.has(table);
      if (isHead) this.#tables.set(table, new Set());
      this.#iconLinks = this.#tables.get(table);
      scope.onClose = () => {
        this.#iconLinks = undefined;
        out.space();
        // A renderer drops the columns that the head lacks.
        const width = isHead ? Math.max(scope.cells!, widthOf(table)) : scope.cells!;
        out.append(`|${" |".repeat(width - scope.cells!)}`);
        if (isHead) out.rule(`|${"---|".repeat(width)}`);
      };
    }
  }

  /** A formula goes on one line, with brackets where its layout grouped it. */
  #writeMath(part: Element, scope: Scope): void {
    scope.joins = true;
    const joint = JOINTS[part.parentElement!.localName];
    if (joint && part.previousElementSibling) this.out.enclose(joint);
    const isRoot = part.localName === "msqrt";
    if (isRoot || (joint && part.childElementCount > 1)) this.#surround(scope, isRoot ? "√(" : "(", ")");
  }

  /** The fence is longer than any in the code, which stands at the margin so that it gains no indentation. */
  #writeFence(scope: Scope, code: string): void {
    const { out } = this;
    const fence = "`".repeat(
      (code.match(/`{3,}/g) ?? []).reduce((most, { length }) => Math.max(most, length + 1), 3),
    );
    if (out.lead?.trim()) out.rule(out.lead.trimEnd());
    out.rule(fence);
    [out.indent, out.lead] = ["", undefined];
    this.#inCode++;
    scope.onClose = () => (this.#inCode--, out.rule(fence));
  }

  /** A link must stand on one line. Of a card, whose blocks are kept, only the first text becomes the link. */
  #writeLink(link: HTMLAnchorElement, scope: Scope): void {
    const address = shortHref(link).replace(
      /[|()]/g,
      (sign) => sign === "|" ? "%7C" : this.escapes ? `\\${sign}` : sign,
    );
    if (this.isBetweenLines && link.querySelector(CARD_PARTS)) {
      this.#cardLink = `](${address})`;
      return void (scope.onClose = () => {
        if (this.#cardLink && this.#inCode === 0 && /\S/.test(link.textContent)) {
          this.out.append(`[link${this.#cardLink}`);
        }
        this.#cardLink = undefined;
      });
    }
    scope.joins ||= link.childElementCount > 0 && /\S/.test(link.textContent);
    this.#surround(scope, "[", `](${address})`);
  }

  #inCell(text: string): string {
    return this.#iconLinks ? text.replaceAll("|", "\\|") : text;
  }

  /** Row after row has the same Edit and Delete, whose addresses would outweigh the data. The first shows their form. */
  #isRepeatedAction(link: HTMLAnchorElement): boolean {
    const icon = this.#iconLinks && link.querySelector("img,svg,i:empty,span:empty");
    if (!icon || !isIcon(icon)) return false;
    const words = link.textContent!.trim() || (icon.getAttribute("alt") ?? "");
    return this.#iconLinks!.size === this.#iconLinks!.add(words).size;
  }

  #surround(scope: Scope, before: string, after: string): void {
    this.#opening += before;
    scope.onClose = () => {
      if (this.#opening) this.#opening = this.#opening.slice(0, -before.length);
      else this.out.enclose(after);
    };
  }
}

/** An empty block stands in for the lines that are out of sight. */
function hasUndrawnLines(editor: Element): boolean {
  return [...editor.children].some((block) =>
    !block.hasChildNodes() && block.localName === "div" && block.clientHeight > innerHeight / 4
  );
}

/** The most columns in a table's first rows. */
function widthOf(table: Element): number {
  const rows = table instanceof HTMLTableElement
    ? Iterator.from(table.rows).take(20).filter(({ cells }) => cells.length > 1)
    : [];
  return Math.max(
    0,
    ...rows.map(({ cells }) =>
      [...cells].reduce((sum, cell) => sum + (cell.checkVisibility() ? Math.min(cell.colSpan, 50) : 0), 0)
    ),
  );
}

/** A link within the page needs only its fragment. */
function shortHref({ href, hash }: HTMLAnchorElement): string {
  return hash && href === location.href.split("#", 1)[0] + hash ? hash : href;
}

function isIcon(picture: Element): boolean {
  const box = picture.getBoundingClientRect();
  // A picture that did not load takes the room of its alternative text.
  const isMissing = picture instanceof HTMLImageElement && !picture.naturalWidth;
  return (["width", "height"] as const).every((side) =>
    ((isMissing && Number(picture.getAttribute(side))) || box[side]) <= LARGEST_ICON
  );
}
