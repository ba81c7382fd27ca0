// Draws the scene, for the helper's captures.
import { Buffer } from "node:buffer";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import jpeg from "jpeg-js";
import { overlap } from "../../lib/desktop/native/geometry.ts";

const packageFile = (path) => Deno.readFile(new URL(`../../node_modules/${path}`, import.meta.url));
await initWasm(await packageFile("@resvg/resvg-wasm/index_bg.wasm"));
const font = { fontBuffers: [await packageFile("@fontsource/inter/files/inter-latin-400-normal.woff2")] };

const BOXED = /Button|Field|TextArea|CheckBox|ComboBox|Slider|DockItem/;

function rect({ x, y, width, height }, fill, stroke = "none") {
  return `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="4" fill="${fill}" stroke="${stroke}"/>`;
}

function words(value, x, y) {
  const safe = String(value).slice(0, 200).replace(
    /[^\p{L}\p{N} .,:/…-]/gu,
    (sign) => sign < " " ? " " : `&#${sign.codePointAt(0)};`,
  );
  return `<text x="${x}" y="${y}" font-family="Inter" font-size="13" fill="#111">${safe}</text>`;
}

function image(png, { x, y, width, height }) {
  const href = `data:image/png;base64,${Buffer.from(png).toString("base64")}`;
  return `<image x="${x}" y="${y}" width="${width}" height="${height}" preserveAspectRatio="none" href="${href}"/>`;
}

function clipped(element, content) {
  return `<clipPath id="c${element.id}">${
    rect(element.frame, "#000")
  }</clipPath><g clip-path="url(#c${element.id})">${content}</g>`;
}

/** `painted` is text that an element draws without telling accessibility. */
function drawElement(element, view) {
  if (element.windowId !== undefined || element.role === "AXMenu") return "";
  if (element.role === "AXScrollArea" && !overlap(element.frame, view)) return "";
  const { frame } = element;
  const value = element.get("AXSubrole") === "AXSecureTextField"
    ? "•".repeat(element.text.length)
    : element.get("AXValue");
  const said = element.painted ??
    (typeof value === "string"
      ? value
      : element.children.length && !element.get("AXTitle")
      ? ""
      : element.label);
  const fill = element.get("AXSelected")
    ? "#b9d4ff"
    : element.opaque
    ? "#e4e4e8"
    : BOXED.test(element.role) && "#fff";
  const own = (fill ? rect(frame, fill, "#b5b5b5") : "") + words(said, frame.x + 8, frame.y + 16);
  const all = own + element.children.map((child) => drawElement(child, view)).join("");
  return element.role === "AXScrollArea" ? clipped(element, all) : all;
}

async function drawWindow(scene, window, view) {
  // The renderer panics at a clipped group that lies outside the picture.
  if (!overlap(window.frame, view)) return "";
  if (window.pixels) return image(await window.pixels(), window.frame);
  const { frame } = window;
  const children = window.isMenuStrip ? scene.frontmost?.menuBar?.children ?? [] : window.children;
  if (window.clickThrough) return children.map((child) => drawElement(child, view)).join("");
  const back = rect(frame, "#f4f4f4", "#888") + words(window.label, frame.x + 80, frame.y + 18);
  return clipped(window, back + children.map((child) => drawElement(child, view)).join(""));
}

/** `windows` are front to back, and `scale` is pixels for each point. */
export async function capture(scene, windows, frame, scale, encodings, backdrop) {
  // A window that draws itself needs no second drawing, which would take longer than a real capture.
  if (!backdrop && windows[0].pixels && JSON.stringify(encodings) === '[{"format":"png"}]') {
    const png = Buffer.from(await windows[0].pixels());
    return [{ base64: png.toString("base64"), width: png.readUInt32BE(16), height: png.readUInt32BE(20) }];
  }
  const layers = await Promise.all(windows.toReversed().map((window) => drawWindow(scene, window, frame)));
  const content = (backdrop ? rect(frame, backdrop) : "") + layers.join("");
  return encodings.map((encoding) => encode(content, frame, scale, encoding));
}

export function encodePng(png, encoding) {
  const header = new DataView(png.buffer, png.byteOffset);
  const frame = { x: 0, y: 0, width: header.getUint32(16), height: header.getUint32(20) };
  return encode(image(png, frame), frame, 1, encoding);
}

function encode(content, frame, scale, { format, maxSide = Infinity, maxBytes = Infinity }) {
  const box = [frame.x, frame.y, frame.width, frame.height].join(" ");
  for (let factor = Math.min(scale, maxSide / Math.max(frame.width, frame.height));; factor *= 0.8) {
    const [width, height] = [frame.width, frame.height].map((side) => Math.max(1, Math.round(side * factor)));
    const svg =
      `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="${box}" ` +
      `preserveAspectRatio="none">${content}</svg>`;
    const renderer = new Resvg(svg, { font, background: format === "jpeg" ? "#fff" : undefined });
    const drawn = renderer.render();
    const bytes = format === "png"
      ? drawn.asPng()
      : jpeg.encode({ data: drawn.pixels, width, height }, 80).data;
    for (const held of [drawn, renderer]) held.free();
    if (bytes.length <= maxBytes) return { base64: Buffer.from(bytes).toString("base64"), width, height };
  }
}
