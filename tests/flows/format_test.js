import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { formatFlow, parseFlow, readFlow } from "../../lib/flows/format.ts";
import { fillIn, literal, parametersIn, parseParameters } from "../../lib/flows/parameters.ts";
import { prepare } from "../../lib/flows/prepare.ts";
import { browserLayer } from "../../lib/browser/layer.ts";
import { createServices } from "../../lib/loop/services.ts";
import { readSettings } from "../../lib/policy/settings.ts";
import { Dispatcher } from "../../lib/server/dispatcher.ts";
import { scratchFolder } from "../cli/command.js";

const SEEDED = { seed: 21, numRuns: 300 };
const awkward = fc.string({ unit: fc.constantFrom("$", "{", "}", "a", "$&", "${a}", "\n ", '"', "\\", "é") });

function argumentsOf(steps, ...words) {
  const services = createServices(readSettings({}));
  const dispatcher = new Dispatcher([browserLayer(services)], services);
  return prepare(parseFlow(JSON.stringify({ version: 1, steps })), parseParameters(words), dispatcher)
    .map(({ plan }) => plan.args);
}

Deno.test("any recorded text comes back from the file as it was, and a value is put in once", () => {
  fc.assert(
    fc.property(awkward, awkward, (text, value) => {
      const written = formatFlow([{ tool: "t", arguments: { text: `${literal(text)}\${a}` } }]);
      const read = parseFlow(written)[0].arguments.text;
      assert.deepEqual(parametersIn(read), ["a"]);
      assert.equal(fillIn(read, "text", new Map([["a", value]])), text + value);
    }),
    SEEDED,
  );
});

Deno.test("a value stays one part of an address or a selector", () => {
  const steps = [
    { tool: "browser_navigate", arguments: { url: "${base}/find/${q}?q=${q}" } },
    { tool: "browser_click", arguments: { selector: '[title="${q}"]' } },
    { tool: "browser_type", arguments: { text: "$${price}" } },
  ];
  assert.deepEqual(argumentsOf(steps, "base=https://a.example", 'q=a"],b/&c=', "price=5"), [
    { url: "https://a.example/find/a%22%5D%2Cb%2F%26c%3D?q=a%22%5D%2Cb%2F%26c%3D" },
    { selector: String.raw`[title="a\"\]\,b\/\&c\="]` },
    { text: "$5" },
  ]);
});

Deno.test("a bad file is refused with the place", () => {
  for (
    const [text, message] of [
      ['{"version": 1,\n "steps": [{},]}', /^line 2, column 15: /],
      ['{"version": 1\n "steps": []}', /^line 2, column 2: /],
      ['{"version": 1,\n"steps": [', /^line 2, column 11: /],
      ["[]", /a flow must be of type object/],
      ['{"version": 2, "steps": []}', /version must be 1/],
      ['{"version": 1}', /steps is required/],
      ['{"version": 1, "steps": [{"tool": "a"}, {"tool": "b", "args": {}}]}', /^step 2: unknown key "args"/],
      ['{"version": 1, "steps": [{"tool": "a", "verified": "no"}]}', /^step 1: verified must be/],
    ]
  ) assert.throws(() => parseFlow(text), { message });
});

Deno.test("a bad step or parameter is refused with the step", () => {
  const click = (args, more) => ({ tool: "browser_click", arguments: args, ...more });
  for (
    const [step, words, message] of [
      [{ tool: "browser_clik" }, [], /^step 2: .*nearest is browser_click/],
      [click({ txt: "a" }), [], /^step 2: unknown argument "txt"/],
      [click({ element_index: 3 }), [], /^step 2: element_index does not outlast/],
      [{ tool: "browser_fill", arguments: { fields: [{ element_index: 3, value: "" }] } }, [], /outlast/],
      [click({ text: "a" }, { incomplete: "why" }), [], /^step 2: it is marked incomplete \(why\)/],
      [{ tool: "run_steps" }, [], /^step 2: run_steps/],
      [click({ text: "${a}" }), [], /^step 2 needs a=<value>/],
      [click({ text: "${a b}" }), [], /^step 2: a parameter is/],
      [click({ text: "a" }), ["b=1"], /no step has the parameter \$\{b\}/],
      [click({ text: "${a}" }), ["a=1", "a=2"], /given twice/],
      [click({ text: "${a}" }), ["a=1", "hunter2"], /^parameter 2 is not written as name=value$/],
      [click({ text: "a", selector: "${a}" }), ["a="], /^step 2: selector is empty/],
      [click({ text: "a", count: "${a}" }), ["a=2"], /^step 2: count is no text/],
      [
        { tool: "browser_fill", arguments: { fields: "${a}" } },
        ['a=[{"selector":"b","value":""}]'],
        /no text/,
      ],
      [{ tool: "browser_evaluate", arguments: { js: "f('${a}')" } }, ["a=1"], /script takes no parameter/],
      [
        { tool: "browser_navigate", arguments: { url: "https://a.example/b/${a}/c" } },
        ["a=.."],
        /leave the path/,
      ],
    ]
  ) assert.throws(() => argumentsOf([click({ text: "fine" }), step], ...words), { message });
});

Deno.test("a file may be in UTF-16, of either byte order", () => {
  using folder = scratchFolder();
  const path = `${folder.path}/flow.json`;
  const bytes = Buffer.from(`\ufeff${formatFlow([{ tool: "é" }])}`, "utf16le");
  for (const encoded of [bytes, Buffer.from(bytes).swap16()]) {
    Deno.writeFileSync(path, encoded);
    assert.deepEqual(readFlow(path), [{ tool: "é" }]);
  }
});
