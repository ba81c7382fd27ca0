// A secret that was typed, or that stands in an address, is written as a parameter.
import type { Secrets } from "../policy/secrets.ts";
import type { Draft } from "./draft.ts";
import { entersText, type FlowStep } from "./format.ts";
import { literal, mapStrings } from "./parameters.ts";

/** Also escapes what would read as a parameter. One secret has one name, in every step. */
export function withoutSecrets(drafts: Draft[], secrets: Secrets): FlowStep[] {
  const names = new Map<unknown, string>();
  function parameterFor(secret: unknown): string {
    if (!names.has(secret)) names.set(secret, `secret${names.size + 1}`);
    return `\${${names.get(secret)}}`;
  }

  function withoutCopies(text: string): string {
    let [result, done] = ["", 0];
    for (const [start, end] of secrets.spansIn(text).toSorted((a, b) => a[0] - b[0] || b[1] - a[1])) {
      if (start >= done) result += literal(text.slice(done, start)) + parameterFor(text.slice(start, end));
      done = Math.max(done, end);
    }
    return result + literal(text.slice(done));
  }

  /** Tab and Enter may have carried the text over several fields. */
  function entered(text: string): string {
    const pieces = text.split(/([\t\r\n])/);
    if (!pieces.some((piece) => secrets.has(piece))) {
      return secrets.has(text) ? parameterFor(text) : withoutCopies(text);
    }
    return pieces.map((piece) => secrets.has(piece) ? parameterFor(piece) : withoutCopies(piece)).join("");
  }

  return drafts.map(({ step, hasSecretKey }) => ({
    ...step,
    arguments: mapStrings(step.arguments, (text, path) => {
      const name = path.at(-1);
      // Equal keys get different names, or the file would show which characters repeat.
      if (name === "key" && hasSecretKey) return parameterFor(step);
      if (name === "secret") return literal(text);
      return name === "value" || (name === "text" && entersText(step.tool))
        ? entered(text)
        : withoutCopies(text);
    }),
  }));
}
