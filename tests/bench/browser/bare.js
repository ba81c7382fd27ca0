// The floor: a browser driven over CDP by a script that knows every selector, and checks and reports nothing.
import { loadPlaywright } from "../../../lib/browser/chromium/playwright.ts";
import { CLOSED_BROWSER } from "../../support/browser.js";

export async function startBareBrowser() {
  const browser = await loadPlaywright().chromium.launch({
    executablePath: CLOSED_BROWSER.NORACU_CHROMIUM,
    env: { ...Deno.env.toObject(), ...CLOSED_BROWSER },
  });
  const page = await browser.newPage();
  const session = await page.context().newCDPSession(page);
  await session.send("Page.enable");

  async function evaluate(expression) {
    const options = { expression, awaitPromise: true, returnByValue: true };
    const { result, exceptionDetails } = await session.send("Runtime.evaluate", options);
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }
  const until = (condition) =>
    `new Promise((done) => (function look() { const it = ${condition}; it ? done(it) : setTimeout(look, 2) })())`;
  const withElement = (selector, body) =>
    evaluate(
      `${until(`document.querySelector(${JSON.stringify(selector)})`)}.then((element) => { ${body} })`,
    );

  return {
    async loading(start) {
      const loaded = new Promise((resolve) => session.once("Page.loadEventFired", resolve));
      await start();
      await loaded;
    },
    async visit(url) {
      await this.loading(() => session.send("Page.navigate", { url }));
      await evaluate("document.body.innerText.length");
    },
    async click(selector) {
      const [x, y] = await withElement(
        selector,
        `element.scrollIntoViewIfNeeded(); const box = element.getBoundingClientRect();
        return [box.x + box.width / 2, box.y + box.height / 2]`,
      );
      await page.mouse.click(x, y);
    },
    async type(selector, text) {
      await withElement(selector, "element.focus()");
      await session.send("Input.insertText", { text });
    },
    async enter(selector, text) {
      await this.type(selector, text);
      await page.keyboard.press("Enter");
    },
    see: (text) => evaluate(until(`document.body.textContent.includes(${JSON.stringify(text)})`)),
    stop: () => browser.close(),
  };
}
