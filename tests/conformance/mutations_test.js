// A seeded storm: the list changes between each view and its click, and the page says which record was hit.
import assert from "node:assert/strict";
import { connectBrowser } from "../support/browser.js";
import { startSite } from "../support/site.js";

const ROUNDS = 2000;
const MUTATIONS = ["reorder", "reuse", "rebuild", "duplicate", "relabel", "insert", "remove"];

/** Runs in the page. Records keep an id that the page never shows. */
function storm() {
  let seed = 20270102;
  const random = (below) => (seed = seed * 48271 % 2147483647) % below;
  const pick = (list) => list[random(list.length)];
  let lastId = 0;
  const record = (label) => ({
    id: ++lastId,
    label: label ?? `${pick(["Invoice", "Order"])} ${100 + lastId % 900}`,
    owner: pick(["Ash", "Birch"]),
  });
  const layouts = {
    li: ["ul", (label, owner) => `<span>${label}</span> <span>${owner}</span> <button>Delete</button>`],
    tr: [
      "table",
      (label, owner) =>
        `<td><span>${label}</span></td><td><span>${owner}</span></td><td><button>Delete</button></td>`,
    ],
    div: [
      "div",
      (label, owner) =>
        `<div><span>${label}</span></div><div><span>${owner}</span> <button>Delete</button></div>`,
    ],
  };
  let records, tag, list, seen;
  const nodeFor = (one) =>
    Object.assign(document.createElement(tag), {
      innerHTML: layouts[tag][1](one.label, one.owner),
      record: one,
    });
  const draw = {
    rebuild: () => list.replaceChildren(...records.map(nodeFor)),
    move: () =>
      list.replaceChildren(
        ...records.map((one) => [...list.children].find((node) => node.record === one) ?? nodeFor(one)),
      ),
    reuse() {
      while (list.children.length > records.length) list.lastChild.remove();
      records.forEach((one, at) => {
        const node = list.children[at] ?? list.appendChild(nodeFor(one));
        node.record = one;
        node.querySelectorAll("span").forEach((span, which) =>
          span.firstChild.data = which ? one.owner : one.label
        );
      });
    },
  };
  const shuffle = () =>
    records.forEach((_, at) => records.splice(random(records.length), 0, ...records.splice(at, 1)));
  const anyway = () => draw[pick(Object.keys(draw))]();
  const mutations = {
    reorder: () => (shuffle(), draw.move()),
    reuse: () => (shuffle(), draw.reuse()),
    rebuild: draw.rebuild,
    duplicate:
      () => (records.splice(random(records.length), 0, { ...pick(records), id: ++lastId }), anyway()),
    relabel: () => (records[random(records.length)] = record(), anyway()),
    insert: () => (records.splice(random(records.length), 0, record()), anyway()),
    remove: () => (records.splice(random(records.length), 1), anyway()),
  };

  globalThis.deal = () => {
    tag = pick(Object.keys(layouts));
    records = Array.from({ length: 1 + random(7) }, () => record());
    document.body.replaceChildren(
      list = document.createElement(layouts[tag][0]),
      document.createElement("output"),
    );
    draw.rebuild();
    return random(records.length);
  };
  globalThis.mutate = (kind, position) => {
    const [wanted, node] = [seen = records[position], list.children[position]];
    mutations[kind]();
    const alike = records.filter(({ label, owner }) => label === wanted.label && owner === wanted.owner);
    // Untouched: the record is still there, has no double, and its node was not handed to another.
    return records.includes(wanted) && alike.length === 1 && (!node.isConnected || node.record === wanted);
  };
  addEventListener("click", ({ target }) => {
    const hit = [...list.children].find((node) => node.contains(target))?.record;
    // A copy that reads the same and stands in the same node cannot be told from the original by anyone.
    clicks.push(hit?.label === seen.label && hit.owner === seen.owner);
    document.querySelector("output").textContent = "Clicked";
  });
}

Deno.test(`no wrong target in ${ROUNDS} mutated lists`, async () => {
  await using site = startSite();
  await using noracu = await connectBrowser();
  await noracu.ok("browser_navigate", { url: site.remotePage(`<body><script>(${storm})()</script>`) });
  const tally = { untouched: 0, refusedUntouched: 0, touched: 0, refusedTouched: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    const position = await site.run("deal()");
    const indexes = (await noracu.ok("browser_snapshot")).body.matchAll(/\[(\d+)\] button/g).toArray();
    const isUntouched = await site.run(`mutate("${MUTATIONS[round % MUTATIONS.length]}", ${position})`);
    const reply = await noracu.call("browser_click", { element_index: indexes[position][1] });
    if (reply.isError) reply.has(/^element_no_longer_valid/, "not_delivered");
    tally[isUntouched ? "untouched" : "touched"]++;
    if (reply.isError) tally[isUntouched ? "refusedUntouched" : "refusedTouched"]++;
  }
  const clicks = await site.run("clicks");
  const wrong = clicks.filter((isRight) => !isRight).length;
  console.log({ wrong, ...tally });
  assert.equal(clicks.length, ROUNDS - tally.refusedUntouched - tally.refusedTouched);
  assert.equal(wrong, 0);
  assert(tally.refusedUntouched < 0.02 * tally.untouched);
});
