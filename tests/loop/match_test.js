import assert from "node:assert/strict";
import { bestFits } from "../../lib/loop/match.ts";

Deno.test("a part of a number is a fragment, as a part of a word is", () => {
  const fits = (wanted, label) => bestFits(wanted, [label], String).length > 0;
  for (const pair of [["Pay $5", "Pay $5,000"], ["Pay $5", "Pay $5.99"], ["9", "9:41"], ["500", "1,500"]]) {
    assert(!fits(...pair), String(pair));
  }
  for (const pair of [["Pay $5", "Pay $5.00"], ["Step 2", "Step 2: Pay"], ["Fig", "Fig.2"], ["7", "No.7"]]) {
    assert(fits(...pair), String(pair));
  }
});
