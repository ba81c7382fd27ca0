import assert from "node:assert/strict";
import * as fc from "fast-check";
import { diffLines, lineKey } from "../../lib/loop/diff.ts";
import { BEFORE_CALL, BY_CALL, mergeChanges, mergeStep } from "../../lib/loop/merge.ts";
import { rowContinues } from "../../lib/loop/identity.ts";
import { holds } from "../support/seeded.js";

const among = (row, ...siblings) => ({
  row: row.split("|"),
  siblings: siblings.map((sibling) => sibling.split("|")),
});

Deno.test("a row goes on when only what an action would change has changed", () => {
  const cases = [
    [true, among("Pears|1|$3.00", "Apples|1|$2.00"), among("Pears|2|$6.00", "Apples|1|$2.00")],
    [true, among("1 × Pears", "2 × Apples"), among("2 × Pears", "2 × Apples")],
    [true, among("Pears (qty 1)"), among("Pears (qty 2)")],
    [true, among("Song A|Play", "Song B|Play"), among("Song A|Pause", "Song B|Play")],
    [false, among("Invoice 7"), among("Invoice 8")],
    [false, among("1001|Ann", "1002|Bob"), among("1003|Ann", "1002|Bob")],
    [false, among("Ann|Open", "Bob|Open"), among("Bob|Open")],
    [false, among("7|$5.00"), among("8|$9.00")],
    [false, among("Ann|1", "Ann|2"), among("Ann|3", "Ann|2")],
  ];
  for (const [expected, before, after] of cases) {
    assert.equal(rowContinues(before, after), expected, `${before.row} to ${after.row}`);
  }
});

const row = fc.array(fc.constantFrom("Ann", "Bob", "Invoice 7", "Invoice 8", "2", "$4.00", "Open"), {
  minLength: 1,
  maxLength: 4,
});

holds("a row never goes on as one of its former siblings", [
  row,
  fc.array(row, { minLength: 1, maxLength: 5 }),
  fc.nat(),
], (own, siblings, pick) => {
  const taken = pick % siblings.length;
  assert(
    !rowContinues({ row: own, siblings }, { row: siblings[taken], siblings: siblings.toSpliced(taken, 1) }),
  );
}, 2000);

const reading = fc.array(
  fc.record({ place: fc.nat(5), parts: fc.tuple(fc.constantFrom("a", "b", "c", "d")) }),
  { maxLength: 10 },
);

holds("applying a diff to the first reading gives the second", [reading, reading], (before, after) => {
  const lines = before.map(lineKey);
  for (const { mark, line, was } of diffLines(before, after, (line) => line.place)) {
    if (mark !== "+") {
      assert.equal(lines.splice(lines.indexOf(lineKey(was ?? line)), 1)[0], lineKey(was ?? line));
    }
    if (mark !== "-") lines.push(lineKey(line));
  }
  assert.deepEqual(lines.sort(), after.map(lineKey).sort());
});

Deno.test("a batch leaves out what came and went again", () => {
  const spinner = { parts: ["Loading"] };
  assert.deepEqual(
    mergeChanges([{ mark: "+", ...spinner }], [{ mark: "-", ...spinner }, { mark: "+", parts: ["Done"] }]),
    [{ mark: "+", parts: ["Done"] }],
  );
});

Deno.test("what changed between the steps of a batch merges with theirs, and other remarks stay", () => {
  const [before, by, remark] = [BEFORE_CALL, BY_CALL, "(text is selected)"].map((lead) => ({
    lead,
    parts: [],
  }));
  const [came, went, done] = [["+", "Loading"], ["-", "Loading"], ["+", "Done"]].map(([mark, text]) => ({
    mark,
    parts: [text],
  }));
  assert.deepEqual(mergeStep([came], [before, went, by, done, remark]), [done, remark]);
});
