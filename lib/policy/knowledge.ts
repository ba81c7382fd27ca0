// The published rules and lists that the server redacts by. They load with the first call.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { assetPath } from "../core/assets.ts";
import { mayHoldFormat, type Span } from "./redaction.ts";
import type { Knowledge } from "./secrets.ts";

type Scanner = { file?(source: object): unknown };

/** URL credentials have a rule of their own, which keeps the address. Comments in a page must not switch rules off. */
const UNUSED = /basicauth|database-connection-string|filter-comments|privatekey/;

let found: Span[] = [];
let commonWords: string | undefined;

// secretlint's own runner is asynchronous and reads files, so its rules are called directly.
const context = {
  createTranslator: () => () => "",
  report: ({ range: [start, end] }: { range: Span }) => found.push([start, end]),
};
const scanners = rules.filter(({ meta }) => !UNUSED.test(meta.id))
  .map((rule) => rule.create(context as never, {}) as Scanner);

export const KNOWLEDGE: Knowledge = {
  formatSpans(content) {
    if (!mayHoldFormat(content)) return [];
    found = [];
    for (const scanner of scanners) scanner.file?.({ content, ext: "", contentType: "text" });
    return found.map(([start, end]) => {
      // The rule for AWS reports the key's length from the start of its label.
      const key = /^["']?(?:aws)?_?secret_?access_?key\W+?([\w/+=]{40})/i.exec(
        content.slice(start, start + 200),
      );
      return key ? [start + key[0].length - 40, start + key[0].length] : [start, end];
    });
  },
  isCommon(word) {
    commonWords ??= Deno.readTextFileSync(assetPath("common-words.txt"));
    return commonWords.includes(`\n${word}\n`);
  },
};
