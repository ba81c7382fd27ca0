// Draws a case of the table in real Chromium, in the simulated Mac, and as a phone's labels.
import { judge } from "../../lib/loop/evidence.ts";
import { IndexCounter } from "../../lib/loop/indexes.ts";
import { whileUnsure } from "../../lib/loop/registry.ts";
import { leftAlone, observe } from "../../lib/phone/evidence.ts";
import { PhoneView } from "../../lib/phone/view.ts";
import { screenOf } from "../phone/screens.js";
import { standardScene } from "../rigs/apps.js";
import { Element } from "../rigs/element.js";
import { connectToScene } from "../rigs/session.js";
import * as ui from "../rigs/widgets.js";
import { connectBrowser } from "../support/browser.js";
import { startSite } from "../support/site.js";
import { movesOn, runTable, TICK_MS } from "./table.js";

const bare = (text) => text.replace(/^[#@]/, "");

/** Runs in the page. Nodes are reused, which is the worst case for identity. */
function drawInPage(frames, mover, tickMs) {
  let [n, t] = [0, 0];
  const draw = () =>
    frames[n % 2][t % frames[0].length].forEach((texts, at) => {
      const line = document.body.children[at] ?? document.body.appendChild(document.createElement("div"));
      texts.forEach((text, at) => {
        const part = line.children[at] ??
          line.appendChild(document.createElement({ "#": "h2", "@": "button" }[text[0]] ?? "span"));
        if (part.textContent !== text.replace(/^[#@]/, "")) part.textContent = text.replace(/^[#@]/, "");
      });
    });
  globalThis.step = () => (n++, draw());
  addEventListener("click", ({ target }) => (clicks.push(1), target.textContent === mover && step()));
  document.body.replaceChildren();
  draw();
  if (tickMs) setInterval(() => (t++, draw()), tickMs);
}

async function onBrowser(test, isWhole) {
  await using site = startSite();
  await using noracu = await connectBrowser();
  await runTable(test, "browser", async (kase, words) => {
    const frames = [0, 1].map((n) =>
      Array.from({ length: kase.ticks ? 200 : 1 }, (_, t) => kase.screen(words, n, t))
    );
    const mover = [words.act, words.open].find((name) => movesOn(kase, words, name));
    const script = `(${drawInPage})(...${JSON.stringify([frames, mover, kase.ticks && TICK_MS])})`;
    const view = await noracu.ok("browser_navigate", {
      url: site.remotePage(`<body><script>${script}</script>`),
    });
    return {
      press: async (name) =>
        (await noracu.call("browser_click", { element_index: view.index(`button "${name}"`) })).text,
      step: () => site.run("step()"),
      presses: () => site.run("clicks.length"),
    };
  }, isWhole);
}

/** The state of a case on a surface that is drawn by the test itself. */
function appOf(kase, words) {
  const started = performance.now();
  const app = {
    n: 0,
    presses: 0,
    screen: () =>
      kase.screen(words, app.n % 2, kase.ticks ? Math.floor((performance.now() - started) / TICK_MS) : 0),
    press(name) {
      app.presses++;
      if (movesOn(kase, words, name)) app.n++;
    },
  };
  return app;
}

async function onMac(test, isWhole) {
  const scene = standardScene();
  await using mac = await connectToScene(scene);
  await runTable(test, "mac", async (kase, words) => {
    const app = appOf(kase, words);
    const lineAt = (texts, line) =>
      ui.row(...texts.map((first, part) => {
        const text = () => bare(app.screen()[line]?.[part] ?? "");
        if (first[0] === "@") return ui.button(text, () => app.press(text()));
        return first[0] === "#" ? new Element("AXHeading", {}, [ui.text(text)]) : ui.text(text);
      }));
    const lines = kase.screen(words, 1, 0).map(lineAt);
    const window = scene.addApp({ name: "Table" }).openWindow("Table", [100, 100, 600, 400], lines);
    const view = await mac.ok("mac_ax_state", { app: "Table" });
    return {
      press: async (name) =>
        (await mac.call("mac_click", { element_index: view.index(`button "${name}"`) })).text,
      step: () => app.n++,
      presses: () => app.presses,
      stop: () => window.app.kill(),
    };
  }, isWhole);
}

/** The built-in OCR model reads no Japanese, so these screens are labels, given straight to the phone's rules. */
function onPhone(test, isWhole) {
  return runTable(test, "phone", (kase, words) => {
    const app = appOf(kase, words);
    const look = () =>
      screenOf(
        app.screen().flatMap((texts, line) =>
          texts.map((
            text,
            part,
          ) => [bare(text), 0.35 + line * 0.12, { x: 0.2 + part * 0.33, size: text[0] === "#" ? 20 : 11 }])
        ),
        performance.now(),
      );
    const view = new PhoneView(new IndexCounter());
    let earlier = look();
    const shown = view.whole(earlier.labels).flatMap(({ parts }) => parts);
    const press = async (name) => {
      const { index } = shown.find((part) => part.name === name);
      let before;
      const touched = await whileUnsure((isLast) => view.resolve(index, (before = look()).labels, !isLast));
      app.press(name);
      await new Promise((done) => setTimeout(done, TICK_MS));
      const after = look();
      const { observations } = observe({ ...before, ...leftAlone(earlier, before) }, after, false, touched);
      view.report((earlier = after).labels, { touched });
      return judge({ observations }).delivery;
    };
    return {
      press: (name) => press(name).catch((error) => error.code ?? Promise.reject(error)),
      step: () => app.n++,
      presses: () => app.presses,
    };
  }, isWhole);
}

/** Declares the table's test for each surface. */
export function tableTests(isWhole) {
  for (const [name, run] of Object.entries({ browser: onBrowser, Mac: onMac, phone: onPhone })) {
    Deno.test({
      name: `one table of identity and outcomes holds on the ${name}`,
      sanitizeOps: false,
      sanitizeResources: false,
      fn: (test) => run(test, isWhole),
    });
  }
}
