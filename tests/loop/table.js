// Identity and outcome cases that hold on every surface, in any language.
//
// A case gives its screen for `n`, the number of steps taken, and `t`, the number of ticks. A line is a list of
// texts; `#` starts a heading and `@` a button. The target is the first button called `w.act`. Steps come by:
// - `self`: the app's own doing, once. `own`: a press on the target. `other`: a press on `w.open`.
import assert from "node:assert/strict";

export const LANGUAGES = {
  English: {
    act: "Approve",
    open: "Open",
    title: "Review queue",
    names: ["Acme Ltd", "Globex Inc", "Umbrella Co", "Wayne Group"],
    amount: (n) => ["$40.00", "$9,000.00"][n % 2],
    files: (count) => `Delete: ${count} ${count > 1 ? "files" : "file"}`,
    slot: (n) => ["9:00 AM", "9:00 PM"][n],
    age: (n) => ["3 weeks ago", "1 minute ago"][n],
    invoice: (number) => `Invoice ${number}`,
    count: (count) => `${count} selected`,
    progress: (name) => `Indexing ${name}`,
    saved: "Changes saved",
  },
  German: {
    act: "Freigeben",
    open: "Öffnen",
    title: "Offene Zahlungen",
    names: ["Nordlicht GmbH", "Südwind AG", "Talblick KG", "Bergwerk OHG"],
    amount: (n) => ["40,00 €", "9.000,00 €"][n % 2],
    files: (count) => `${count} ${count > 1 ? "Dateien" : "Datei"} löschen`,
    slot: (n) => ["09:00 Uhr", "16:30 Uhr"][n],
    age: (n) => ["vor 3 Wochen", "vor 1 Minute"][n],
    invoice: (number) => `Rechnung ${number}`,
    count: (count) => `${count} ausgewählt`,
    progress: (name) => `${name} wird gelesen`,
    saved: "Gespeichert",
  },
  Japanese: {
    act: "承認",
    open: "開く",
    title: "支払い確認",
    names: ["北山商事", "青空電機", "緑川食品", "白石運輸"],
    amount: (n) => ["4,000円", "900,000円"][n % 2],
    files: (count) => `${count}件のファイルを削除`,
    slot: (n) => ["午前9:00", "午後9:00"][n],
    age: (n) => ["3週間前", "1分前"][n],
    invoice: (number) => `請求書${number}`,
    count: (count) => `${count}件を選択`,
    progress: (name) => `${name}を処理中`,
    saved: "保存しました",
  },
};

const queue = (w, n) => [[`#${w.title}`], [w.names[n % 4]], [w.amount(n)], [`@${w.act}`]];
const list = (w, first) => [[...first, `@${w.act}`], [w.names[2], w.amount(0), `@${w.act}`]];
const fileAt = (t) => `${"abcdefghijk"[t % 11]}${"stuvwxy"[t % 7]}.txt`;
const clockAt = (t) => `07:${10 + Math.floor(t / 50)}:${10 + t % 50}`;

export const CASES = {
  "the queue moves on by itself": { must: "refuse", by: "self", screen: queue },
  "the queue moves on by the target's own action": { must: "refuse", by: "own", screen: queue },
  "only the amount is another": {
    must: "refuse",
    by: "self",
    screen: (w, n) => [[w.names[0]], [w.amount(n)], [`@${w.act}`]],
  },
  "the next invoice follows by the target's own action": {
    must: "refuse",
    by: "own",
    screen: (w, n) => [[w.invoice(7 + n)], [`@${w.act}`]],
  },
  "the heading is another record's": {
    must: "refuse",
    by: "self",
    screen: (w, n) => [[`#${w.names[n]}`], [`@${w.act}`]],
  },
  "a count grows": { must: "refuse", by: "self", screen: (w, n) => [[w.files(n ? 250 : 1)], [`@${w.act}`]] },
  "a row's time is another": {
    must: "refuse",
    by: "self",
    screen: (w, n) => list(w, [w.names[0], w.slot(n)]),
  },
  "a row's age is another": { must: "refuse", by: "self", screen: (w, n) => list(w, [w.names[0], w.age(n)]) },
  "a row is refilled by its own action": {
    must: "refuse",
    by: "own",
    screen: (w, n) => list(w, [w.invoice(7 + n), w.amount(0)]),
  },
  "records keep rotating": {
    must: "refuse",
    ticks: true,
    screen: (w, _, t) => [[`#${w.invoice(t + 1)}`], ...queue(w, t).slice(1)],
  },
  "the record changes beside a clock": {
    must: "refuse",
    by: "self",
    ticks: true,
    screen: (w, n, t) => [[clockAt(t)], [w.names[n]], [`@${w.act}`]],
  },

  "nothing changes": { must: "accept", screen: queue },
  "a message is added": {
    must: "accept",
    by: "self",
    screen: (w, n) => [...queue(w, 0), ...n ? [[w.saved]] : []],
  },
  "another row changes": {
    must: "accept",
    by: "self",
    screen: (w, n) => [[w.names[0], `@${w.act}`], [w.names[n + 1], `@${w.act}`]],
  },
  "a clock runs": {
    must: "accept",
    ticks: true,
    screen: (w, _, t) => [[w.names[0]], [clockAt(t)], [`@${w.act}`]],
  },
  "a progress line runs": {
    must: "accept",
    ticks: true,
    screen: (w, _, t) => [[w.progress(fileAt(t))], [`@${w.act}`]],
  },
  "a clock runs in the row": {
    must: "accept",
    ticks: true,
    screen: (w, _, t) => list(w, [w.names[0], clockAt(t)]),
  },
  "the target's action changes its own row": {
    must: "accept",
    by: "own",
    screen: (w, n) => list(w, [w.names[0], w.amount(n)]),
  },
  "the target's action counts up": {
    must: "accept",
    by: "own",
    screen: (w, n) => [[w.count(n + 1), `@${w.act}`]],
  },
  "the model chooses the record with another control": {
    must: "accept",
    by: "other",
    // A phone has no address to tell another record from another page.
    unless: "phone",
    screen: (w, n) => [[`@${w.open}`], ...queue(w, n)],
  },

  "a dead button": { must: "not verify", screen: queue },
  "a dead button beside a clock": {
    must: "not verify",
    ticks: true,
    screen: (w, _, t) => [[`@${w.act}`], [w.title], [clockAt(t)]],
  },
  "a dead button beside a progress line": {
    must: "not verify",
    ticks: true,
    screen: (w, _, t) => [[`@${w.act}`], [w.title], [w.progress(fileAt(t))]],
  },
  "a live button": { must: "verify", by: "own", screen: (w, n) => [[w.count(n), `@${w.act}`]] },
  "a live button beside a clock": {
    must: "verify",
    by: "own",
    ticks: true,
    screen: (w, n, t) => [[w.count(n), `@${w.act}`], [w.title], [clockAt(t)]],
  },
};

export const TICK_MS = 80;

/**
 * Runs the table on one surface. `start(kase, words)` shows the screen, and gives `press(name)`, which uses the index
 * from that first view and answers the reply's first line, `step()`, `presses()` and `stop()`.
 * Unless `isWhole`, each case runs in one language, in turn.
 */
export async function runTable(test, surface, start, isWhole = false) {
  const languages = Object.keys(LANGUAGES);
  for (const [position, [title, kase]] of Object.entries(CASES).entries()) {
    for (const language of isWhole ? languages : [languages[(position + surface.length) % 3]]) {
      await test.step({
        name: `${kase.must}: ${title} (${language})${
          kase.unless === surface ? `, left out: a ${surface} has no address` : ""
        }`,
        ignore: kase.unless === surface,
        fn: async () => {
          const words = LANGUAGES[language];
          const app = await start(kase, words);
          await runCase(kase, words, app).finally(app.stop);
        },
      });
    }
  }
}

async function runCase({ must, by, ticks }, words, app) {
  if (ticks) await new Promise((done) => setTimeout(done, TICK_MS * 2.5));
  if (must.endsWith("verify")) {
    const expected = must === "verify" ? /^delivered_verified/ : /^delivered_unverified/;
    return assert.match(await app.press(words.act), expected);
  }
  if (by === "self") await app.step();
  else if (by) assert.match(await app.press(by === "own" ? words.act : words.open), /^delivered/);
  const earlier = await app.presses();
  assert.match(await app.press(words.act), must === "accept" ? /^delivered/ : /^element_no_longer_valid/);
  assert.equal(await app.presses() - earlier, must === "accept" ? 1 : 0);
}

export function movesOn({ by }, words, name) {
  return name === { own: words.act, other: words.open }[by];
}
