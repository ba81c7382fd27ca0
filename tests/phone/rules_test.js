import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MODIFIERS, NAMED_KEYS } from "../../lib/core/keys.ts";
import { Area } from "../../lib/phone/area.ts";
import { isForPhone } from "../../lib/phone/keys.ts";
import { hasAppeared, labelsFitting, resembles } from "../../lib/phone/matching.ts";
import { classify } from "../../lib/phone/mirror.ts";
import { dangerOf } from "../../lib/policy/chords.ts";
import { holds } from "../support/seeded.js";

const share = fc.double({ min: 0, max: 1, noNaN: true });
const label = (text, row) => ({
  text,
  x: 0.5,
  y: 0.2 + row * 0.04,
  width: 0.8,
  height: 0.02,
  inStatusBar: false,
});

holds("a spot for input is always on the glass, whatever the window's size and bearing", [
  fc.integer({ min: 220, max: 480 }),
  fc.boolean(),
  share,
  share,
], (short, isUpright, x, y) => {
  const [width, height] = isUpright ? [short, short * 2.2] : [short * 2, short];
  const area = new Area({ width, height }, { left: 0, top: 0, right: 1, bottom: 1 });
  const spot = area.nearest({ x, y });
  // The glass as it was measured: inside the margins, with round corners.
  const radius = (short - 16) * 0.14;
  const beyond = (at, least, most) => Math.max(least + radius - at, at - most + radius, 0);
  assert(
    Math.hypot(beyond(spot.x * width, 8, width - 8), beyond(spot.y * height, 38, height - 8)) <= radius,
  );
  assert(area.distance(area.nearest(spot), spot) < 1e-6);
});

Deno.test("no chord that the phone is given pastes, or is dangerous on the Mac", () => {
  for (const key of [...NAMED_KEYS, ..."abcdefghijklmnopqrstuvwxyz0123456789,.`"]) {
    for (let bits = 0; bits < 16; bits++) {
      const chord = { key, modifiers: MODIFIERS.filter((_, bit) => bits >> bit & 1) };
      const isTheMacs = dangerOf(chord) ||
        chord.modifiers.includes("Meta") && /^([vwhm,`]|Space|Tab)$/.test(key);
      assert(!(isTheMacs && isForPhone(chord)), JSON.stringify(chord));
    }
  }
  assert(isForPhone({ key: "ArrowLeft", modifiers: ["Shift", "Meta"] }));
});

holds("text has appeared however it wraps, but not when it only moved or lacks a part", [
  fc.stringMatching(/^[a-z]{8,60}$/),
  fc.integer({ min: 4, max: 30 }),
], (text, width) => {
  const lines = (whole, first) =>
    whole.match(new RegExp(`.{1,${width}}`, "g")).map((line, row) => label(line, first + row));
  assert(hasAppeared(text, [], lines(text, 0)));
  assert(!hasAppeared(text, lines(text, 0), lines(text, 2)));
  assert(!hasAppeared(text, [], lines(text.slice(0, -1), 0)));
  assert(!hasAppeared(text, [], [{ ...label(text, 0), inStatusBar: true }]));
  assert(lines(text, 0).every((line) => resembles(line, text)));
});

const frame = { x: 0, y: 0, width: 280, height: 620 };
const node = (role, children = []) => ({ role, children, frame: { ...frame, y: 300 } });
const stateOf = (children, cut = false) =>
  classify({ name: "" }, { windows: [{ ref: "w", id: 1, frame }], roots: [{ ref: "w", children }], cut })
    .state;
const roles = fc.constantFrom(
  "AXStaticText",
  "AXButton",
  "AXImage",
  "AXTextField",
  "AXSheet",
  "AXProgressIndicator",
);

holds("a window with anything of its own in it is never live", [
  fc.array(roles, { minLength: 1, maxLength: 4 }),
  fc.boolean(),
], (roles, isNested) => {
  const content = roles.map((role) => node(role));
  const state = stateOf(isNested ? [node("AXGroup", content)] : [node("AXGroup"), ...content]);
  assert.notEqual(state, "live");
  if (state === "paused") assert(roles.every((role) => /Text$|Button/.test(role)));
});

Deno.test("a bare group is live, and a window that shows nothing or was cut short is unknown", () => {
  assert.equal(stateOf([node("AXGroup")]), "live");
  for (const unreadable of [() => stateOf([]), () => stateOf([node("AXGroup")], true)]) {
    assert.throws(unreadable, { code: "mirror_state_unknown" });
  }
});

Deno.test("a target may confuse I with l, or letters that the model lacks, and nothing else", () => {
  const fits = (wanted, ...texts) => labelsFitting(wanted, texts.map(label)).map(({ text }) => text);
  assert.deepEqual(fits("Ask AI", "Ask Al", "Ask"), ["Ask Al"]);
  assert.deepEqual(fits("Al", "AI", "Al"), ["Al"]);
  assert.deepEqual(fits("Mail", "Mall", "Mailbox"), []);
  for (const read of ["Zuriick", "Zurlick", "Zuruck"]) {
    assert.deepEqual(fits("Zurück", read, "Zurich"), [read]);
  }
  assert.deepEqual(fits("Schließen", "SchlieBen"), ["SchlieBen"]);
  assert.deepEqual(fits("zählen", "zahlen", "zählen"), ["zählen"]);
  assert.deepEqual(fits("Zuruck", "Zuriick"), []);
  assert.deepEqual(fits("ガス", "カス"), []);
});
