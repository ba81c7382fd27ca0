// Generated pages that change by themselves, each with buttons that do nothing and buttons that do something.
import assert from "node:assert/strict";
import { generator, inLanes } from "../support/lanes.js";

const ROUNDS = Number(Deno.env.get("ROUNDS") ?? 2000);
const LANES = 6;
const BUTTONS = 10;

/** Runs in the page. */
function restless({ random, pick, word, words, nextScript }) {
  const add = (markup) => {
    document.body.insertAdjacentHTML(pick(["afterbegin", "beforeend"]), markup);
    return document.querySelector("[data-new]");
  };
  const part = (inner = word()) => {
    const element = add(`<div data-new style="height:40px;overflow:hidden">${inner}</div>`);
    element.removeAttribute("data-new");
    return element;
  };
  const worker = (source) => new Worker(URL.createObjectURL(new Blob([source])));
  const answer = (ms) => fetch(`/slow?ms=${ms}`).then((response) => response.text());
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const forever = async (wait, work) => {
    while (true) work(await wait());
  };

  const CLOCKS = {
    interval: (work, ms) => setInterval(work, ms),
    chain: (work, ms) => forever(() => sleep(ms), work),
    poll: (work, ms) => forever(() => answer(ms), work),
    worker: (work, ms) => worker(`setInterval(() => postMessage(0), ${ms})`).onmessage = work,
    frames: (work, ms) => forever(() => sleep(ms).then(() => new Promise(requestAnimationFrame)), work),
    animation: (work, ms) => forever(() => document.head.animate([], ms).finished, work),
    port(work, ms) {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = work;
      setInterval(() => port2.postMessage(0), ms);
    },
  };
  /** Each draws a part of the page, and returns the way to change it. */
  const PARTS = {
    text: (box = part()) => () => box.textContent = words(2),
    count: (box = part(`${word()} 0`)) => () =>
      box.textContent = box.textContent.replace(/\d+/, (n) => +n + 1),
    feed: (box = part("<div>1</div><div>2</div>")) => () => {
      box.insertAdjacentHTML("afterbegin", `<div>${words(2)}</div>`);
      box.lastChild.remove();
    },
    carousel: (box = part(`<p>${word()}</p><p hidden>${word()}</p>`)) => () =>
      [...box.children].forEach((slide) => slide.hidden = !slide.hidden),
    colour: (box = part()) => () => box.style.background = box.style.background === "gold" ? "aqua" : "gold",
    field: (box = part("<input>")) => () => box.firstChild.value = word(),
  };
  const DELAYS = {
    now: (work) => work(),
    promise: (work) => Promise.resolve().then(work),
    timer: (work) => setTimeout(work, random(200)),
    frame: (work) => requestAnimationFrame(work),
    request: (work) => answer(random(100)).then(work),
    awaited: async (work) => work(await answer(0), await sleep(20)),
    port(work) {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = work;
      port2.postMessage(0);
    },
  };
  const DUDS = {
    nothing() {},
    unusedClass: (button) => button.className = word(),
    request: () => answer(20),
    beacon: () => navigator.sendBeacon("/slow?ms=0"),
    storage: () => localStorage.last = word(),
    emptyTimer: () => setTimeout(() => {}, random(200)),
    ripple: (button) => button.animate({ opacity: [0.5, 1] }, 150),
  };

  nextScript();
  const about = Array.from({ length: 1 + random(3) }, () => {
    const [clock, kind] = [pick(Object.keys(CLOCKS)), pick(Object.keys(PARTS))];
    CLOCKS[clock](PARTS[kind](), 30 + random(250));
    return `${kind} by ${clock}`;
  });
  if (random(2)) addEventListener("click", DUDS[pick(["request", "beacon", "storage"])]);
  globalThis.deal = (count) =>
    Array.from({ length: count }, (_, at) => {
      const button = part(`<button>${word()}${word()}</button>`).firstChild;
      const [delay, kind, dud] = [DELAYS, PARTS, DUDS].map((choices) => pick(Object.keys(choices)));
      const isLive = at % 2 === 0;
      const work = isLive && PARTS[kind]();
      button.onclick = () => void (isLive ? DELAYS[delay](work) : DUDS[dud](button));
      return {
        text: button.textContent,
        isLive,
        what: `${isLive ? `${kind} by ${delay}` : dud}, beside ${about}`,
      };
    });
}

Deno.test(`no false verification in ${ROUNDS} clicks on pages that change by themselves`, async () => {
  const [claimed, missed, refused] = [[], [], []];
  await inLanes(LANES, async ({ lane, noracu, site }) => {
    for (let page = lane; page < ROUNDS / BUTTONS; page += LANES) {
      const script = `(${restless})((${generator})(${(page + 1) * 7919}))`;
      await noracu.ok("browser_navigate", { url: site.remotePage(`<body><script>${script}</script>`) });
      for (const { text, isLive, what } of await site.run(`deal(${BUTTONS})`)) {
        const reply = await noracu.call("browser_click", { text });
        const isVerified = reply.text.startsWith("delivered_verified");
        if (reply.isError) refused.push(what);
        if (isVerified !== isLive) {
          (isLive ? missed : claimed).push(`page ${page}: ${what}: ${reply.text.split("\n")[0]}`);
        }
      }
    }
  });
  console.log({ rounds: ROUNDS, claimed: claimed.length, live: ROUNDS / 2, missed, refused });
  assert.deepEqual(claimed, []);
  assert(missed.length <= 0.01 * ROUNDS / 2 && refused.length <= 0.01 * ROUNDS);
});
