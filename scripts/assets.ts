import { appendFile, cp, readFile, writeFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { ICON_SIZES } from "../lib/extension/manifest.ts";
import { icon } from "./icon.ts";
import { deno } from "./shell.ts";
import { swiftHelper } from "./swift.ts";

type Producer = (destination: string) => Promise<void>;

/** Everything that the app reads through `assetPath`, by name, with the way to make it. */
export const ASSETS: Record<string, Producer> = {
  "page-agent.js": script("lib/page/main.ts"),
  "page-probe.js": script("lib/page/probe/main.ts"),
  "extension/background.js": script("lib/extension/background/main.ts"),
  "extension/agent.js": script("lib/extension/content.ts"),
  "extension/world.js": script("lib/page/synthetic/world.ts"),
  "extension/capture.js": script("lib/page/synthetic/capture-main.ts"),
  "extension/popup.js": script("lib/extension/popup/main.ts"),
  "extension/popup.html": copy("lib/extension/popup/popup.html"),
  "extension/popup.css": copy("lib/extension/popup/popup.css"),
  "extension/blank.html": copy("lib/extension/blank.html"),
  ...Object.fromEntries(ICON_SIZES.map((size) => [`extension/icon-${size}.png`, icon(size)])),
  "SafariWebExtensionHandler.swift": copy("swift-helpers/safari/SafariWebExtensionHandler.swift"),
  "node_modules/playwright-core": npmFiles("playwright-core", /\/(lib\/vite|types|bin)$/),
  "common-words.txt": commonWords,
  "ocr/worker.js": (destination) =>
    deno(["bundle", "--quiet", "--minify", "-o", destination, "lib/ocr/worker.ts"]),
  "pdf/worker.js": (destination) =>
    deno(["bundle", "--quiet", "--minify", "-o", destination, "lib/browser/files/pdf-worker.ts"]),
  "pdf/cmaps": npmFiles("pdfjs-dist/cmaps"),
  "ocr/tesseract.wasm": npmFiles("tesseract-wasm/dist/tesseract-core.wasm"),
  "ocr/png.wasm": npmFiles("@jsquash/png/codec/pkg/squoosh_png_bg.wasm"),
  "ocr/jpeg.wasm": npmFiles("@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm"),
  "ocr/eng.traineddata": async (destination) => {
    const packed = await readFile("node_modules/@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz");
    await writeFile(destination, gunzipSync(packed));
  },
  "noracu-engine.js": async (destination) => {
    await script("jxa/main.ts")(destination);
    await appendFile(destination, "function run() { serveRequests(); }\n");
  },
  "noracu-helper": swiftHelper,
};

/** One self-contained classic script, for a web page or another foreign engine. */
export function script(entry: string): Producer {
  return (destination) =>
    deno(["bundle", "--quiet", "--minify", "--platform=browser", "--format=iife", "-o", destination, entry]);
}

/** The common passwords that are plain words, each between two line breaks. */
async function commonWords(destination: string): Promise<void> {
  const list = await readFile("node_modules/@zxcvbn-ts/language-common/src/passwords.json", "utf8");
  const words = (JSON.parse(list) as string[]).filter((word) => /^\p{L}{6,16}$/u.test(word));
  await writeFile(destination, ["", ...words, ""].join("\n"));
}

function copy(path: string): Producer {
  return (destination) => cp(path, destination);
}

function npmFiles(path: string, unused?: RegExp): Producer {
  return (destination) =>
    cp(`node_modules/${path}`, destination, {
      recursive: true,
      dereference: true,
      filter: (source) => !unused?.test(source),
    });
}
