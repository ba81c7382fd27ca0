import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fromInside, joined, rewritesOf, withSpacingOf } from "../../lib/page/editors/rewrites.ts";
import { unaltered } from "../../lib/page/editors/stand-ins.ts";

const texts = fc.array(
  fc.constantFrom(
    "a",
    "word",
    "7",
    "³",
    "½",
    ", ",
    " ",
    "\n",
    "\t",
    "😀",
    "e\u0301",
    "語",
    "*",
    "->",
    "# ",
    "@a",
  ),
)
  .map((pieces) => pieces.join(""));
const check = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 500 });
const applied = (whole, rewrites) =>
  rewrites.reduceRight((now, { start, end, text }) => now.slice(0, start) + text + now.slice(end), whole);

Deno.test("rewrites lead to the wanted text, however they are joined or split", () => {
  check(texts, texts, texts, (lead, held, wanted) => {
    const whole = lead + held;
    const rewrites = rewritesOf(held, wanted, lead.length);
    const forms = [
      rewrites,
      joined(rewrites, whole, () => true),
      rewrites.flatMap((one) => fromInside(one, whole)),
      rewrites.flatMap(unaltered),
      unaltered({ start: lead.length, end: whole.length, text: wanted }),
    ];
    for (const form of forms) assert.equal(applied(whole, form), lead + wanted);
  });
});

Deno.test("an edit that changes one word keeps all of the text's own white space", () => {
  const gaps = fc.array(fc.constantFrom(" ", "\t", "\n\t", "\n\n"), { minLength: 1 });
  check(gaps, fc.nat(), (gaps, pick) => {
    const held = `${gaps.map((gap, at) => `w${at}.${gap}`).join("")}end`;
    const find = held.replaceAll("\t", "    ");
    const changed = (text) => text.replace(`w${pick % gaps.length}.`, "new");
    assert.equal(withSpacingOf(held, find, changed(find)), changed(held));
  });
});
