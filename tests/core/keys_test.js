import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseChord } from "../../lib/core/keys.ts";
import { holds } from "../support/seeded.js";

const SPELLINGS = {
  Control: ["ctrl", "control"],
  Alt: ["alt", "option"],
  Shift: ["shift"],
  Meta: ["cmd", "meta", "command"],
};
const KEYS = {
  Enter: ["return", "enter"],
  Escape: ["esc"],
  ArrowUp: ["up", "arrow_up", "arrow-up"],
  c: ["c", "KeyC"],
  "+": ["+", "plus"],
  "-": ["-"],
};

holds("every spelling of a chord is the same chord", [
  fc.shuffledSubarray(Object.keys(SPELLINGS), { minLength: 1 }),
  fc.constantFrom(...Object.keys(KEYS)),
  fc.constantFrom("+", "-", " + "),
  fc.nat(),
  fc.boolean(),
], (modifiers, key, joint, pick, shouts) => {
  const text = [...modifiers.map((name) => SPELLINGS[name]), KEYS[key]].map((all) => all[pick % all.length])
    .join(joint);
  assert.deepEqual(parseChord(shouts ? text.toUpperCase() : text), {
    modifiers: Object.keys(SPELLINGS).filter((name) => modifiers.includes(name)),
    key,
  });
}, 1000);

Deno.test("a lone character keeps its case, and nonsense is refused", () => {
  assert.deepEqual(["A", " ", "é", "⌘⇧Q"].map((text) => parseChord(text).key), ["A", "Space", "é", "q"]);
  for (const text of ["cmd+", "cmd", "hyper+a", "a+b", "hello"]) {
    assert.throws(() => parseChord(text), SyntaxError);
  }
});
