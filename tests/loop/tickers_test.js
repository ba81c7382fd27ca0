import assert from "node:assert/strict";
import * as fc from "fast-check";
import { diffTexts } from "../../lib/loop/texts.ts";
import { Tickers } from "../../lib/loop/tickers.ts";
import { editBetween, isRecount, isStep } from "../../lib/loop/words.ts";
import { holds } from "../support/seeded.js";

/** Plays changes of one text as `[pause, text]`, where "reply" stands for a reply. Says whether the last one ticks. */
function verdictAfter(steps, quietMs = 0) {
  let now = 0;
  const tickers = new Tickers(() => now);
  const texts = ["Total 0"];
  for (const step of steps) {
    if (step === "reply") tickers.noteReply();
    else {
      now += step[0];
      tickers.note(1, texts.at(-1), step[1], true);
      texts.push(step[1]);
    }
  }
  now += quietMs;
  return tickers.isTick(1, texts[0], texts.at(-1));
}

const pauses = (min, max) => fc.array(fc.integer({ min, max }), { minLength: 3, maxLength: 20 });
const counting = (gaps) => gaps.map((gap, at) => [gap, `Total ${at + 1}`]);

holds("a number that keeps changing by itself ticks, until it stops", [
  pauses(100, 200),
  fc.integer({ min: 1, max: 12 }),
], (beats, pace) => {
  const gaps = beats.map((beat) => beat * pace);
  assert.equal(verdictAfter(counting(gaps)), "yes");
  assert.equal(verdictAfter(counting(gaps), 6_000), "no");
});

holds(
  "a number that counted up and came to rest does not tick when it next changes",
  [pauses(10, 60)],
  (gaps) => {
    assert.notEqual(verdictAfter([...counting(gaps), "reply", [900, "Total 9000"]]), "yes");
  },
);

holds("a text that changes once for each reply never ticks", [pauses(20, 5_000)], (gaps) => {
  assert.notEqual(verdictAfter(counting(gaps).flatMap((step) => [step, "reply"])), "yes");
});

holds("nor does one that loads through a placeholder", [pauses(10, 400)], (loads) => {
  const steps = loads.flatMap((ms, at) => ["reply", [900, "Total …"], [ms, `Total ${at + 1}`]]);
  assert.notEqual(verdictAfter(steps), "yes");
});

const phrase = fc.array(fc.constantFrom("Invoice", "счёт", "請求書", "7", "12", "$4.00", "#", "of"), {
  maxLength: 6,
}).map((words) => words.join(" "));

holds("an edit is empty only between equal texts, and those are no recount", [phrase, phrase], (a, b) => {
  const { lost, gained } = editBetween(a, b);
  assert.equal(lost.length + gained.length === 0, a === b);
  assert(!isRecount(a, a));
});

holds("the next record's number is no step, in any script", [
  fc.constantFrom("Invoice ", "Rechnung Nr ", "Счёт № ", "請求書", "#"),
  fc.integer({ min: 1, max: 99_999 }),
], (lead, number) => assert(!isStep(`${lead}${number}`, `${lead}${number + 1}`)));

const texts = fc.uniqueArray(fc.record({ text: fc.constantFrom(..."abcde"), place: fc.nat(9) }), {
  selector: ({ place }) => place,
});

holds("a diff accounts for every wording that came or went", [texts, texts], (before, after) => {
  const { replaced, added, removed } = diffTexts(before, after);
  const wording = (...lists) => lists.flat().map(({ text }) => text).sort();
  assert.deepEqual(
    wording(before, added, ...replaced.map(({ now }) => now)),
    wording(after, removed, ...replaced.map(({ old }) => old)),
  );
});
