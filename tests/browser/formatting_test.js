import assert from "node:assert/strict";
import * as fc from "fast-check";
import { isReformatted } from "../../lib/page/acting/formatting.ts";
import { holds } from "../support/seeded.js";

Deno.test("formatting may be added to a value, but nothing may be lost", () => {
  const same =
    "1250.75|1,250.75;1250.75|1.250,75 €;45.5|$45.50;.5|$0.50;-.5|-0,50;1,250.75|1250.75;1250|1,250;1250|1,250.00;-5|-$5.00;" +
    "5551234|(555) 1234;555-123-4567|(555) 123-4567;01312027|01/31/2027;01312027|01.31.2027;sw1a1aa|SW1A 1AA; Ash |Ash;5|05;9161234567|+7(916)123-45-67";
  const other =
    "1250|12.50;45.50|4550;45.50|4,550.00;1.239|1.23;-50|50;50|-50;007|7;5|0.5;.5|5;.5|0.05;7771234567|+7(771)234-56-7_;5|50;05|5;O'Brien|OBrien;a.b@c.de|ab@c.de;" +
    "5551234|(555) 123;12|12.000;1.250|1250;12|;10.0.0.1|100.0.1;Ann Lee|AnnLee";
  for (const [pairs, expected] of [[same, true], [other, false]]) {
    for (const pair of pairs.split(";")) assert.equal(isReformatted(...pair.split("|")), expected, pair);
  }
});

holds("an amount is itself in any locale, and no other amount is", [
  fc.integer({ min: -1e9, max: 1e9 }),
  fc.integer({ min: -1e9, max: 1e9 }),
  fc.constantFrom("en", "de", "fr", "de-CH", "en-IN"),
], (cents, others, locale) => {
  const shown = (amount) => (amount / 100).toLocaleString(locale, { minimumFractionDigits: 2 });
  const given = (cents / 100).toFixed(2);
  assert(isReformatted(given, shown(cents)));
  for (const amount of [others, cents * 10, cents * 100]) {
    assert.equal(isReformatted(given, shown(amount)), amount === cents);
  }
});
