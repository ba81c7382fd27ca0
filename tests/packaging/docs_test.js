import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { ERROR_CODES } from "../../lib/core/errors.ts";
import { toolReference, TOOLS_DOC } from "../../scripts/tool-docs.ts";
import { settingNames } from "../cli/command.js";
import { connect, ROOT } from "../support/client.js";

const PAGES = ["README.md", "SECURITY.md", "CHANGELOG.md"]
  .concat(readdirSync(`${ROOT}docs`).filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`));

const read = (path) => Deno.readTextFileSync(ROOT + path);

/** The names that start a page's list items. */
function entriesOf(page, pattern) {
  const text = read(`docs/${page}`);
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
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]+))?\)/g)].filter(
      ([, file, anchor]) => {
        const path = file ? join(ROOT, dirname(page), file) : ROOT + page;
        return !existsSync(path) || anchor && !anchorsOf(path).includes(anchor);
      },
    ).map(([link]) => `${page}: ${link}`)
  );
  assert.deepEqual(broken, []);
});

Deno.test("every source file and test that a page names exists", () => {
  const sources = PAGES.flatMap((page) => read(page).match(/(?<=`)[\w-]+\/[\w/-]+\.[jt]s(?=`)/g) ?? [])
    .filter((path) => !existsSync(ROOT + path) && !existsSync(`${ROOT}lib/${path}`));
  const tests = read("SECURITY.md").match(/^Tests: .+(\n.+)*/gm).join().match(/(?<=`)[\w/-]+(?=`)/g)
    .filter((name) => !existsSync(`${ROOT}tests/${name}_test.js`) && !existsSync(`${ROOT}tests/${name}`));
  assert.deepEqual([...sources, ...tests], []);
});

Deno.test("the tool in docs/adding-a-tool.md is the real one", () => {
  const [, example] = /```ts\n([^]+?);\n```/.exec(read("docs/adding-a-tool.md"));
  const [wanted, source] = [example, read("lib/browser/tools/acting.ts")].map((code) =>
    code.replace(/\s/g, "")
  );
  assert(source.includes(wanted), "copy browser_hover's declaration into the page");
});

function anchorsOf(path) {
  return [...Deno.readTextFileSync(path).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")
  );
}
