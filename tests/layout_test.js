import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "./support/client.js";

/** Imports point down this list. */
const FOLDERS = "cli flows server browser phone mac desktop extension page loop ocr view policy core".split(
  " ",
);
const SURFACES = {
  browser: ["mac", "phone", "desktop"],
  phone: ["mac"],
  flows: ["browser", "mac", "phone", "page", "desktop", "extension", "ocr"],
  server: ["browser", "mac", "phone", "page", "desktop", "extension", "ocr"],
};

const imports = readdirSync(`${ROOT}lib`, { recursive: true }).filter((file) => file.endsWith(".ts")).flatMap(
  (file) =>
    [
      ...readFileSync(`${ROOT}lib/${file}`, "utf8").matchAll(
        /(?:from |import ?\(?)"([^"]+)"/g,
      ),
    ].map((
      [, target],
    ) => ({
      file,
      from: file.split("/")[0],
      target,
      to: target.startsWith(".") ? join(dirname(file), target).split("/")[0] : undefined,
    })),
);

Deno.test("imports point down, and the server knows no surface", () => {
  assert.deepEqual(
    [...new Set(imports.map(({ from }) => from))].filter((folder) => !FOLDERS.includes(folder)),
    [],
  );
  const wrong = imports.filter(({ from, to }) =>
    FOLDERS.includes(to) && (FOLDERS.indexOf(to) < FOLDERS.indexOf(from) || SURFACES[from]?.includes(to))
  );
  assert.deepEqual(wrong, []);
});

Deno.test("the MCP SDK and Playwright each stay in one place", () => {
  const users = (
    name,
  ) => [...new Set(imports.filter(({ target }) => target.startsWith(name)).map(({ file }) => dirname(file)))];
  assert.deepEqual([users("@modelcontextprotocol/"), users("playwright-core")], [["server"], [
    "browser/chromium",
  ]]);
});

Deno.test("no file imports itself by way of others", () => {
  const edges = Map.groupBy(imports.filter(({ to }) => to), ({ file }) => file);
  const done = new Set();
  const cycles = [];
  const visit = (file, path) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(" > "));
    if (path.includes(file) || done.has(file)) return;
    for (const { target } of edges.get(file) ?? []) visit(join(dirname(file), target), [...path, file]);
    done.add(file);
  };
  for (const file of edges.keys()) visit(file, []);
  assert.deepEqual(cycles, []);
});
