import assert from "node:assert/strict";
import * as fc from "fast-check";
import { safeName } from "../../lib/browser/download-folder.ts";
import { csvOf } from "../../lib/browser/saving/csv.ts";

const SEEDED = { seed: 20, numRuns: 300 };

function parse(csv) {
  const rows = [[]];
  for (const [, quoted, bare, end] of csv.matchAll(/(?:"((?:[^"]|"")*)"|([^",\r\n]*))(,|\r\n)/gy)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? bare);
    if (end !== ",") rows.push([]);
  }
  return rows.slice(0, -1);
}

Deno.test("CSV reads back as it was, but for an apostrophe before a formula", () => {
  const cell = fc.string({ unit: fc.constantFrom(...`a1 ,;"\n=+-@(é`), maxLength: 6 });
  fc.assert(
    fc.property(fc.array(fc.array(cell, { minLength: 1 })), (rows) => {
      const read = parse(csvOf(rows));
      assert.deepEqual(read.map((row) => row.map((cell) => cell.replace(/^'/, ""))), rows);
      for (const cell of read.flat()) assert.doesNotMatch(cell, /^\s*(?:[=@]|[+-].*[a(=@+-])/s);
    }),
    SEEDED,
  );
  for (
    const number of [
      "-5",
      "-0.5",
      "+3",
      "-1,234.50",
      "-1.234,50",
      "-1 234,5",
      "-$12",
      "-12 €",
      "-4%",
      "-1e-3",
      "-",
    ]
  ) {
    assert.deepEqual(parse(csvOf([[number]])), [[number]]);
  }
});

Deno.test("any name becomes one plain file name that keeps its extension", () => {
  fc.assert(
    fc.property(
      fc.string({ unit: "binary", maxLength: 200, size: "max" }),
      fc.constantFrom(".pdf", ".tar.gz", ".c++"),
      (name, given) => {
        const { stem, extension } = safeName(name + given);
        assert.equal(extension, given);
        assert.match(stem, /^[^./\s-][^/\s]*$/);
        assert(new TextEncoder().encode(`${stem}-9999${extension}`).length <= 255);
      },
    ),
    SEEDED,
  );
});
