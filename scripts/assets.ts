import { cp } from "node:fs/promises";
import { deno } from "./shell.ts";

type Producer = (destination: string) => Promise<void>;

/** Everything that the app reads through `assetPath`, by name, with the way to make it. */
export const ASSETS: Record<string, Producer> = {
  "node_modules/playwright-core": npmFiles("playwright-core", /\/(lib\/vite|types|bin)$/),
};

/** One self-contained classic script, for a web page or another foreign engine. */
export function script(entry: string): Producer {
  return (destination) =>
    deno(["bundle", "--quiet", "--minify", "--platform=browser", "--format=iife", "-o", destination, entry]);
}

function npmFiles(path: string, unused?: RegExp): Producer {
  return (destination) =>
    cp(`node_modules/${path}`, destination, {
      recursive: true,
      dereference: true,
      filter: (source) => !unused?.test(source),
    });
}
