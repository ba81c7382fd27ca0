import { Buffer } from "node:buffer";
import { loadPlaywright } from "../../../lib/browser/chromium/playwright.ts";
import { CHROMIUM, CLOSED_BROWSER } from "../../support/browser.js";

/** A browser that only draws pages. It reaches no network. */
export function launchChromium() {
  if (!CHROMIUM) throw new Error("the simulated iPhone needs Chromium; run make browser");
  return loadPlaywright().chromium.launch({
    executablePath: CLOSED_BROWSER.NORACU_CHROMIUM,
    env: { ...Deno.env.toObject(), TEST_CHROMIUM: CHROMIUM },
    chromiumSandbox: Deno.build.os !== "linux" || Deno.uid() !== 0,
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
    args: [
      "--disable-background-networking",
      // Apple's screens have no coloured fringes on text.
      "--disable-lcd-text",
    ],
  });
}

/** CSS for a pinned font, so that pages look the same on every machine. */
export function fontFaces(family) {
  const name = family.toLowerCase().replaceAll(" ", "-");
  return [400, 700].map((weight) => {
    const path = `../../../node_modules/@fontsource/${name}/files/${name}-latin-${weight}-normal.woff2`;
    const data = Buffer.from(Deno.readFileSync(new URL(path, import.meta.url))).toString("base64");
    return `@font-face{font-family:"${family}";font-weight:${weight};src:url(data:font/woff2;base64,${data})}`;
  }).join("");
}
