import * as fc from "fast-check";

/** Checks a property on the same inputs every run. */
export function holds(name, arbitraries, property, runs = 300) {
  Deno.test(
    name,
    () =>
      fc.assert(fc.asyncProperty(...arbitraries, async (...values) => void await property(...values)), {
        seed: 20270102,
        numRuns: runs,
      }),
  );
}

/** Text that is heavy in what escaping has to deal with. */
export const awkwardText = fc.array(
  fc.oneof(
    fc.constantFrom(
      ...'[ ] 1 12 \\ " < </ untrusted > delivered_verified more: + - ~ = checked'.split(" "),
      " ",
      "\n",
      "\r",
      "\u2028",
      "\u200b",
      "\u202e",
      "\u{e0041}",
      "\ud83d",
      "\ude00",
      "😀",
    ),
    fc.string({ unit: "binary", maxLength: 3 }),
  ),
  { maxLength: 30 },
).map((pieces) => pieces.join(""));
