import assert from "node:assert/strict";
import { isEntered, isSecretField } from "../../lib/phone/entered.ts";
import { leftAlone, observe } from "../../lib/phone/evidence.ts";
import { placesOf } from "../../lib/phone/matching.ts";
import { cellsOf } from "../../lib/phone/motion.ts";
import { PhoneView } from "../../lib/phone/view.ts";
import { judge } from "../../lib/loop/evidence.ts";
import { IndexCounter } from "../../lib/loop/indexes.ts";
import { screenOf } from "./screens.js";

const [LARGE, CENTRED, RIGHT] = [{ size: 24 }, { x: 0.5 }, { x: 0.85 }];

/** Whether the index of the last line of `seen` is accepted on `now`, after `between` has shown the model `now`. */
function survives(seen, now, between = () => {}) {
  const view = new PhoneView(new IndexCounter());
  const { index } = view.whole(screenOf(seen).labels).at(-1).parts.at(-1);
  between(view, screenOf(now).labels);
  try {
    return Boolean(view.resolve(index, screenOf(now).labels));
  } catch (error) {
    assert.equal(error.code, "element_no_longer_valid");
    return false;
  }
}

Deno.test("an index ends when the page, the question, the amount or the time slot is another", () => {
  const body = ["All of the messages in", "this thread will go, and", "this cannot be undone."];
  const kinds = {
    page: (name) => [[name, 0.14, LARGE], ["Share Contact", 0.74], ["Delete Contact", 0.8]],
    "navigation bar": (name) => [[name, 0.12, CENTRED], ["Archive", 0.9]],
    dialog: (
      name,
    ) => [[`Delete ${name}?`, 0.4], ...body.map((text, at) => [text, 0.425 + at * 0.025]), ["OK", 0.54]],
    amount: (name) => [[name === "Ann" ? "$5.00" : "$900.00", 0.2, LARGE], ["Pay", 0.8]],
    slot: (name) => [[name === "Ann" ? "10:00" : "14:30", 0.5], ["Book", 0.5, RIGHT]],
    row: (
      name,
    ) => [["Transfer", 0.5], [name === "Ann" ? "$5.00" : "$900.00", 0.5, CENTRED], ["Send", 0.5, RIGHT]],
  };
  const elsewhere = { touched: { x: 0.5, y: 0.96 } };
  for (const [kind, make] of Object.entries(kinds)) {
    assert(survives(make("Ann"), make("Ann")), kind);
    assert(!survives(make("Ann"), make("Bob")), kind);
    assert(!survives(make("Ann"), make("Bob"), (view, labels) => view.rowsWith([], labels)), kind);
    if (kind !== "amount") {
      assert(!survives(make("Ann"), make("Bob"), (view, labels) => view.report(labels, elsewhere)), kind);
    }
  }
});

Deno.test("an index outlives a keypad's display and the action's own change to its row", () => {
  const tapped = (y) => (view, labels) => view.report(labels, { touched: { x: 0.5, y } });
  const under = (title) => [[title, 0.2, LARGE], ["Next", 0.8]];
  assert(survives(under("12"), under("123"), tapped(0.6)));
  const row = (value) => [["Milk", 0.8], [value, 0.8, CENTRED], ["Add", 0.8, RIGHT]];
  assert(survives(row("$1.50"), row("$3.00"), tapped(0.8)));
});

Deno.test("a running number, a banner, text far from the touch and another reading of the same pixels are no effect", () => {
  const verdict = (before, after, y) => {
    const { observations, isPending } = observe(before, after, false, { x: 0.12, y });
    return isPending ? "pending" : judge({ observations }).reason;
  };
  const at = (share, takenAt) => screenOf([[`Downloading ${share}%`, 0.75], ["Cancel", 0.8]], takenAt);
  const since = (earlier) => verdict({ ...at(45, 5_000), ...leftAlone(earlier, at(45, 5_000)) }, at(46), 0.8);
  assert.equal(since(at(41, 0)), "noEffect");
  assert.equal(since(at(45, 4_900)), "pending");

  const page = [["Wi-Fi", 0.5]];
  const banner = [0.12, 0.16, 0.2, 0.24, 0.28].map((y) => ["A long message", y]);
  const on = (lines) => verdict(screenOf(page), screenOf(lines), 0.5);
  assert.equal(on([...banner, ...page]), "noEffect");
  assert.equal(on([...page, ["A message arrives", 0.8]]), "notTraced");
  assert.equal(on([...page, ["Joining Wi-Fi", 0.8]]), "effectSeen");
  assert.equal(on([...page, ["Saved", 0.55]]), "effectSeen");
  assert.equal(on([["Wi-Fj", 0.5, { drawn: "Wi-Fi" }]]), "noEffect");
  assert.equal(on([["Wi-Fj", 0.5]]), "effectSeen");
});

Deno.test("text is entered only where the keys explain what stands around it", () => {
  const entered = (text, old, now, { y = 0.5, replace = false, ...more } = {}) =>
    isEntered(text, { ...screenOf(old ? [[old, y]] : []), ...more }, screenOf([[now, y]]), replace);
  assert(entered("ok", "Message", "Ok|"));
  assert(entered("5", "$12", "$125"));
  assert(entered("ann", "To: bob", "To: ann", { replace: true, y: 0.12 }));
  assert(entered("big ", "a red car", "a big red car"));
  assert(!entered("ok", "", "Look at this"));
  assert(!entered("5", "00:14", "00:15"));
  assert(!entered("4821", "", "Your code is 4821", { y: 0.14 }));
  assert(!entered("example", "Search", "example.org"));
  assert(!entered("new text", "old text", "old textnew text", { replace: true }));
  assert(!entered("hello", "", "hello", { restless: cellsOf({ left: 0, top: 0.4, right: 1, bottom: 0.6 }) }));
});

Deno.test("what goes into a secret's field is withheld for good, however OCR reads it", () => {
  const secret = (before, after) => isSecretField("Oliv3-tree", screenOf(before), screenOf(after));
  assert(secret([["Password", 0.5]], [["Oliv3-tree", 0.5]]));
  assert(secret([["Password", 0.5]], [["eeeeee", 0.5], ["Continue", 0.7]]));
  assert(!secret([["Name", 0.4], ["Password", 0.5]], [["Oliv3-tree", 0.4], ["Password", 0.5]]));
  assert(!secret([["Password", 0.5]], [["Password", 0.5]]));

  const view = new PhoneView(new IndexCounter());
  view.withheld.addSecret("Oliv3-tree");
  const { labels } = screenOf([["0Iiv3 -tree", 0.3], ["Oliv3-trea", 0.4], ["Olive oil", 0.5], [
    "tree",
    0.6,
  ]]);
  view.withheld.release(labels);
  assert.deepEqual(view.whole(labels).map(({ parts }) => parts[0].name), [
    "[redacted]",
    "[redacted]",
    "Olive oil",
    "tree",
  ]);
});

Deno.test("a grid of equal labels is searched at once", () => {
  const grid = Array.from(
    { length: 200 },
    (_, at) => ["0", 0.2 + (at % 20) * 0.035, { x: 0.1 + Math.floor(at / 20) * 0.085 }],
  );
  assert.deepEqual(placesOf(`${"0".repeat(19)}x`, screenOf(grid).labels), []);
});
