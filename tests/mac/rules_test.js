import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MODIFIERS, parseChord } from "../../lib/core/keys.ts";
import { Keyboard, strokeSteps, textPieces } from "../../lib/desktop/keyboard.ts";
import { shortcutOf } from "../../lib/desktop/shortcuts.ts";
import { shieldOf } from "../../lib/policy/apps.ts";
import { dangerOf } from "../../lib/policy/chords.ts";
import { keysOf, LAYOUT_NAMES } from "../rigs/layouts.js";

const SPELLINGS = {
  Meta: ["cmd", "Command", "META", "⌘"],
  Alt: ["alt", "Option", "opt", "⌥"],
  Shift: ["shift", "⇧"],
  Control: ["ctrl", "Control", "⌃"],
};
const DANGEROUS = [
  [["Meta"], ["q", "Q", "KeyQ"]],
  [["Meta", "Alt"], ["esc", "Escape", "⎋", "delete", "Backspace", "⌫"]],
  [["Meta", "Shift"], ["del", "backspace"]],
];

Deno.test("a dangerous chord is one in every spelling, order and company", () => {
  const spelled = fc.tuple(fc.constantFrom(...DANGEROUS), fc.subarray(MODIFIERS)).chain(
    ([[needed, keys], extra]) => {
      const all = [...needed, ...extra];
      const words = fc.shuffledSubarray(all, { minLength: all.length })
        .chain((order) =>
          fc.tuple(
            ...order.map((modifier) => fc.constantFrom(...SPELLINGS[modifier])),
            fc.constantFrom(...keys),
          )
        );
      return fc.tuple(words, fc.constantFrom("+", "-", " ", " + ")).map(([parts, joint]) =>
        parts.join(joint)
      );
    },
  );
  fc.assert(fc.property(spelled, (text) => dangerOf(parseChord(text)) !== undefined), {
    seed: 4,
    numRuns: 500,
  });
  for (const text of ["q", "ctrl+q", "cmd+w", "cmd+Backspace", "alt+Backspace", "cmd+esc"]) {
    assert.equal(dangerOf(parseChord(text)), undefined);
  }
});

Deno.test("on every layout, a chord is judged to quit exactly when its key would", () => {
  for (const layout of LAYOUT_NAMES) {
    const keys = keysOf(layout);
    const keyboard = new Keyboard(keys);
    for (
      const character of new Set(
        keys.flatMap(({ plain, shift, option, command }) => [plain, shift, option, command]),
      )
    ) {
      if (!/^[^\p{C} ]$/u.test(character)) continue;
      const stroke = keyboard.find(parseChord(`cmd+${character}`));
      if (stroke) {
        assert.equal(
          Boolean(dangerOf(stroke)),
          keys[stroke.code].command === "q",
          `cmd+${character} on ${layout}`,
        );
      }
    }
    const held = strokeSteps(keyboard.stroke(parseChord("cmd+shift+a"))).flatMap(({ code }) => code ?? []);
    assert.deepEqual([held, keys[held[2]].command], [held.toReversed(), "a"]);
  }
});

Deno.test("any text goes out whole, in payloads that macOS takes", () => {
  const text = fc.array(
    fc.oneof(
      fc.string({ unit: "grapheme" }),
      fc.constantFrom("\n", "\r\n", "\t", "e" + "\u0301".repeat(30), "😀".repeat(11)),
    ),
  );
  fc.assert(
    fc.property(text.map((parts) => parts.join("")), (typed) => {
      const said = textPieces(typed).map(([{ text, code }]) => {
        if (text !== undefined) assert(text.length <= 4 && text.isWellFormed() && !/[\r\n\t]/.test(text));
        return text ?? { 36: "\n", 48: "\t" }[code];
      });
      assert.equal(said.join(""), typed.replaceAll("\r\n", "\n"));
    }),
    { seed: 4 },
  );
});

Deno.test("a menu's shortcut is read however the app reports its key", () => {
  const chordOf = (shortcut) => shortcutOf({ shortcut });
  assert.deepEqual(chordOf({ character: "Q", modifiers: 0 }), parseChord("cmd+q"));
  assert.deepEqual(chordOf({ character: "1", modifiers: 8 | 4 }), parseChord("ctrl+1"));
  for (const key of [{ virtualKey: 51 }, { glyph: 0x17 }, { character: "\b" }, { character: "\x7f" }]) {
    assert.deepEqual(chordOf({ ...key, modifiers: 1 }), parseChord("cmd+shift+Backspace"));
  }
});

Deno.test("a denied app is known by any of its names, and its neighbours are not taken for it", () => {
  const app = { name: "\u200eCafé Pay", bundleId: "com.example.pay", path: "/Applications/Cafe\u0301.app" };
  for (const name of ["café pay", "CAFÉ", "Café.app", "com.example.PAY", "/Applications/Café.app/"]) {
    assert.equal(shieldOf(app, [], [name]), "denied", name);
  }
  for (const name of ["Pay", "com.example.pa", "Applications", "com"]) {
    assert.equal(shieldOf(app, [], [name]), undefined, name);
  }
});
