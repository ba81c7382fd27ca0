import { Buffer } from "node:buffer";
import { chromium } from "playwright-core";
export function launchChromium() {
  return chromium.launch({
    executablePath: "/usr/bin/chromium",
    args: [
      "--disable-background-networking",
      "--disable-lcd-text",
      "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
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
