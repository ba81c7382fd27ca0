import { connectBrowser } from "./browser.js";
import { startSite } from "./site.js";

/** Runs `work` on several servers at once, for cases that mostly wait. Each gets its number, a server and a site. */
export async function inLanes(count, work) {
  const results = await Promise.allSettled(Array.from({ length: count }, async (_, lane) => {
    await using site = startSite();
    await using noracu = await connectBrowser();
    await work({ lane, noracu, site });
  }));
  for (const { status, reason } of results) if (status === "rejected") throw reason;
}

/** Runs in a page: seeded random choices, and made-up words in six scripts. */
export function generator(seed) {
  const random = (below) => (seed = seed * 48271 % 2147483647) % below;
  const pick = (list) => list[random(list.length)];
  const ALPHABETS = [
    "bdfgklmnprstaeiou",
    "бвгдклмнпрстаеиоу",
    "βγδκλμνπρσταειου",
    "بتجدرسعفقلمن",
    "山川田中本木林森石金東西南北",
    "กขคงจชดตนบมรลวส",
  ];
  let letters;
  const word = () => Array.from({ length: 4 + random(4) }, () => pick(letters)).join("");
  return {
    random,
    pick,
    word,
    words: (count) => Array.from({ length: count }, word).join(" "),
    nextScript: () => letters = pick(ALPHABETS),
  };
}
