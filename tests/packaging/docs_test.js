import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { ERROR_CODES } from "../../lib/core/errors.ts";
import { toolReference, TOOLS_DOC } from "../../scripts/tool-docs.ts";
import { settingNames } from "../cli/command.js";
import { connect, ROOT } from "../support/client.js";

/** The names that start a page's list items. */
function entriesOf(page, pattern) {
  const text = Deno.readTextFileSync(`${ROOT}docs/${page}`);
  return [...text.matchAll(/^- `(\w+)`: /gm)].map(([, name]) => name).filter((name) => pattern.test(name))
    .sort();
}

Deno.test("docs/tools.md is current, and has every tool that the server lists", async () => {
  const page = Deno.readTextFileSync(TOOLS_DOC);
  assert(page === toolReference(), "docs/tools.md is out of date: run `make docs`");
  await using server = await connect({ env: { NORACU_LAYERS: "mac,browser,phone" } });
  const { tools } = await server.client.listTools();
  const headings = [...page.matchAll(/^### (\w+)$/gm)].map(([, name]) => name);
  assert.deepEqual(headings.sort(), tools.map(({ name }) => name).sort());
});

Deno.test("docs/troubleshooting.md has one entry for each error code", () => {
  assert.deepEqual(entriesOf("troubleshooting.md", /^[a-z_]+$/), ERROR_CODES.toSorted());
});

Deno.test("docs/settings.md has one entry for each setting", () => {
  assert.deepEqual(entriesOf("settings.md", /^NORACU_/), settingNames());
});

Deno.test("every link between pages leads to a file, and to a heading in it", () => {
  const pages = [
    "README.md",
    "SECURITY.md",
    "CHANGELOG.md",
    ...readdirSync(`${ROOT}docs`).map((name) => `docs/${name}`),
  ];
  const broken = pages.filter((page) => page.endsWith(".md")).flatMap((page) =>
    [...Deno.readTextFileSync(ROOT + page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]+))?\)/g)].filter(
      ([, file, anchor]) => {
        const path = file ? join(ROOT, dirname(page), file) : ROOT + page;
        return !existsSync(path) || anchor && !anchorsOf(path).includes(anchor);
      },
    ).map(([link]) => `${page}: ${link}`)
  );
  assert.deepEqual(broken, []);
});

function anchorsOf(path) {
  return [...Deno.readTextFileSync(path).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")
  );
}
