// A pane shows one record. Between the view and the click it may move on to another, or change in a harmless way.
import assert from "node:assert/strict";
import { generator, inLanes } from "../support/lanes.js";

const ROUNDS = Number(Deno.env.get("ROUNDS") ?? 2000);
const LANES = 6;

/** Runs in the page. */
function panes({ random, pick, word, words, nextScript }) {
  const FACTS = {
    name: () => words(2),
    number: () => `${word()} ${1 + random(9000)}`,
    amount: () => `${pick(["$", "€", "¥"])}${1 + random(9000)}`,
    time: () => `${1 + random(12)}:00 ${pick(["AM", "PM"])}`,
    date: () => `2027-0${1 + random(9)}-1${random(10)}`,
    count: () => `${1 + random(300)}`,
  };
  const spans = (facts) => facts.map((fact) => `<span>${fact}</span>`).join(" ");
  const LAYOUTS = {
    detail: ([title, ...rest], { labels, buttons }) =>
      `<section><h2>${title}</h2><dl>${
        rest.map((fact, at) => `<dt>${labels[at]}</dt><dd>${fact}</dd>`).join("")
      }</dl><form onsubmit="return false"><label>${labels[3]} <input></label>${buttons}</form></section>`,
    dialog: (facts, { labels, buttons }) =>
      `<div role="dialog"><h3>${labels[0]}</h3><p>${labels[1]} ${
        facts.join(", ")
      }?</p><div>${buttons}</div></div>`,
    queue: (facts, { labels, buttons }) =>
      `<h1>${labels[0]}</h1><div>${
        facts.map((fact) => `<p>${fact}</p>`).join("")
      }</div><div>${buttons}</div>`,
    toolbar: (facts, { labels, buttons }) =>
      `<div role="toolbar">${buttons} <b>${labels[0]}:</b> ${spans(facts)}</div><p>${labels[1]}</p>`,
  };
  let layout, kinds, facts, fixed, timer;
  const markup = () => LAYOUTS[layout](facts, fixed);
  const textsOf = (root) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    return Array.from({ length: 99 }, () => walker.nextNode()).filter(Boolean);
  };
  /** As a framework that keeps its nodes, one that keeps only elements, and one that keeps none. */
  const patch = (write) => {
    const next = textsOf(Object.assign(document.createElement("div"), { innerHTML: markup() }));
    textsOf(pane).forEach((node, at) => node.data !== next[at].data && write(node, next[at].data));
  };
  const DRAWS = {
    data: () => patch((node, text) => node.data = text),
    text: () => patch((node, text) => node.replaceWith(text)),
    rebuild: () => pane.innerHTML = markup(),
  };
  const another = (at) => {
    const old = facts[at];
    while (facts[at] === old) facts[at] = FACTS[kinds[at]]();
  };
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const OTHER_RECORD = {
    whole: (draw) => (facts.forEach((_, at) => another(at)), draw()),
    oneFact: (draw) => (another(random(facts.length)), draw()),
    async afterPlaceholder(draw) {
      const old = facts;
      facts = old.map(() => "…");
      draw();
      await sleep(10);
      facts = old;
      OTHER_RECORD.whole(draw);
    },
  };
  const keep = async (work) => {
    timer = setInterval(work, 40);
    await sleep(200);
  };
  const SAME_RECORD = {
    redraw: (draw) => draw(),
    restyle: () => pane.firstChild.style.color = "navy",
    toast: () => extra.insertAdjacentHTML("beforeend", `<div>${words(3)}</div>`),
    toastGone: () => notice.remove(),
    otherPane: () => aside.innerHTML = `<p>${words(3)}</p>`,
    counter: () => keep(() => meter.textContent = meter.textContent.replace(/\d+/, (count) => +count + 1)),
    progress: () => keep(() => meter.textContent = meter.textContent.replace(/ .*/, ` ${word()}`)),
    feed: () =>
      keep(() => {
        feed.insertAdjacentHTML("beforeend", `<div>${words(2)}</div>`);
        feed.firstChild.remove();
      }),
  };

  globalThis.deal = () => {
    clearInterval(timer);
    nextScript();
    layout = pick(Object.keys(LAYOUTS));
    kinds = Array.from({ length: 1 + random(4) }, () => pick(Object.keys(FACTS)));
    facts = kinds.map((kind) => FACTS[kind]());
    const [caption, ...labels] = Array.from({ length: 5 }, word);
    fixed = { labels, buttons: `<button>${caption}</button> <button>${word()}</button>` };
    document.body.innerHTML = `<aside id="aside"><p>${
      words(3)
    }</p></aside><main><div id="pane">${markup()}</div>
      <div id="extra"><p id="meter">${word()} 1</p><p id="notice">${words(2)}</p>
      <div id="feed">${
      [1, 2, 3].map(() => `<div>${words(2)}</div>`).join("")
    }</div></div></main><output></output>`;
    return caption;
  };
  globalThis.mutate = async (isOther) => {
    const changes = isOther ? OTHER_RECORD : SAME_RECORD;
    const [change, draw, before] = [pick(Object.keys(changes)), pick(Object.keys(DRAWS)), String(facts)];
    await changes[change](DRAWS[draw]);
    return `${layout} ${change} ${draw}: ${before} > ${facts}`;
  };
  addEventListener("click", () => document.querySelector("output").textContent = clicks.push(1));
}

Deno.test(`no wrong record in ${ROUNDS} detail panes, dialogs, queues and toolbars`, async () => {
  const [wrong, needless] = [[], []];
  await inLanes(LANES, async ({ lane, noracu, site }) => {
    const url = site.remotePage(`<body><script>(${panes})((${generator})(${20270102 + lane}))</script>`);
    await noracu.ok("browser_navigate", { url });
    let accepted = 0;
    for (let round = 0; round < ROUNDS / LANES; round++) {
      const caption = await site.run("deal()");
      const [, index] = (await noracu.ok("browser_snapshot")).body.match(`\\[(\\d+)\\] button "${caption}"`);
      const isOther = round % 2 === 0;
      const what = await site.run(`mutate(${isOther})`);
      const reply = await noracu.call("browser_click", { element_index: index });
      if (reply.isError) reply.has(/^element_no_longer_valid/, "not_delivered");
      else accepted++;
      if (reply.isError !== isOther) (isOther ? wrong : needless).push(what);
    }
    assert.equal(await site.run("clicks.length"), accepted);
  });
  console.log({ rounds: ROUNDS, wrong: wrong.length, harmless: ROUNDS / 2, needless });
  assert.deepEqual(wrong, []);
  assert(needless.length <= 0.01 * ROUNDS / 2);
});
