import { readFile, writeFile } from "node:fs/promises";

let ready: Promise<void> | undefined;

/** The extension's icon at one size. Chrome takes no SVG. */
export function icon(size: number): (destination: string) => Promise<void> {
  return async (destination) => {
    // Scripts that only list the assets run without npm packages.
    const { initWasm, Resvg } = await import("@resvg/resvg-wasm");
    await (ready ??= initWasm(readFile("node_modules/@resvg/resvg-wasm/index_bg.wasm")));
    const drawing = new Resvg(await readFile("lib/extension/icon.svg"), {
      fitTo: { mode: "width", value: size },
    });
    await writeFile(destination, drawing.render().asPng());
  };
}
