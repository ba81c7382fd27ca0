import { readFile, writeFile } from "node:fs/promises";
import { initWasm, Resvg } from "@resvg/resvg-wasm";

let ready: Promise<void> | undefined;

/** The extension's icon at one size. Chrome takes no SVG. */
export function icon(size: number): (destination: string) => Promise<void> {
  return async (destination) => {
    await (ready ??= initWasm(readFile("node_modules/@resvg/resvg-wasm/index_bg.wasm")));
    const drawing = new Resvg(await readFile("lib/extension/icon.svg"), {
      fitTo: { mode: "width", value: size },
    });
    await writeFile(destination, drawing.render().asPng());
  };
}
