// Swift is compiled only on a Mac. Here its sources are parsed, and held to the TypeScript protocol.
import assert from "node:assert/strict";
import { Language, Parser } from "web-tree-sitter";
import { helperOperations } from "../rigs/helper.js";
import { Scene } from "../rigs/scene.js";
import { ROOT } from "../support/client.js";

await Parser.init();
async function parseAll(language, paths) {
  const grammar = await Deno.readFile(
    `${ROOT}node_modules/@repomix/tree-sitter-wasms/out/tree-sitter-${language}.wasm`,
  );
  const parser = new Parser().setLanguage(await Language.load(grammar));
  return paths.map((path) => parser.parse(Deno.readTextFileSync(ROOT + path)).rootNode);
}
const swiftFiles = [...Deno.readDirSync(`${ROOT}swift-helpers/helper`)].map(({ name }) =>
  `swift-helpers/helper/${name}`
);
const swift = await parseAll("swift", swiftFiles);
const typescript = await parseAll(
  "typescript",
  ["helper-protocol", "geometry", "wire"].map((name) => `lib/desktop/native/${name}.ts`),
);

function declared(roots, ...types) {
  return new Map(
    roots.flatMap((root) => root.descendantsOfType(types)).map((
      node,
    ) => [node.childForFieldName("name").text, node]),
  );
}
const structs = declared(swift, "class_declaration");
const functions = declared(swift, "function_declaration");
const types = declared(typescript, "interface_declaration", "type_alias_declaration");

// A shape is "number", "string", "boolean", [shape], or an object of shapes whose optional names end in "?".

function swiftShape(type) {
  if (type.startsWith("[")) return [swiftShape(type.slice(1, -1))];
  const scalar = { Int: "number", Double: "number", String: "string", Bool: "boolean" }[type];
  return scalar ?? Object.fromEntries(
    structs.get(type).descendantsOfType("property_declaration").map(({ text }) => {
      const [, name, inner, optional] = /^let (\w+): (.*?)(\??)$/.exec(text);
      return [name + optional, swiftShape(inner)];
    }),
  );
}

function typescriptShape(node) {
  const inner = node.namedChildren.filter(({ type }) => type !== "comment");
  switch (node.type) {
    case "predefined_type":
      return node.text;
    case "literal_type":
      return "string";
    case "array_type":
      return [typescriptShape(inner[0])];
    case "generic_type":
      return {};
    case "type_identifier":
      return typescriptShape(types.get(node.text));
    case "type_annotation":
    case "type_alias_declaration":
      return typescriptShape(inner.at(-1));
    case "interface_declaration":
    case "extends_type_clause":
      return Object.assign(
        {},
        ...inner.slice(node.type === "interface_declaration" ? 1 : 0).map(typescriptShape),
      );
    case "union_type":
      return inner.map(typescriptShape).reduce(either);
    default:
      return Object.fromEntries(
        inner.map(({ text, lastNamedChild }) => [/^\w+\??/.exec(text)[0], typescriptShape(lastNamedChild)]),
      );
  }
}

/** Swift reads a union as one struct, in which a field that some member lacks is optional. */
function either(a, b) {
  if (typeof a === "string") return a;
  const optional = ([name, shape]) => [name in a && name in b ? name : name.replace(/\??$/, "?"), shape];
  return Object.fromEntries([...Object.entries(a), ...Object.entries(b)].map(optional));
}

const protocol = typescriptShape(types.get("HelperProtocol"));
const stringsIn = (node) =>
  node.descendantsOfType(["line_str_text", "string_fragment"]).map(({ text }) => text);

Deno.test("every Swift file parses", () => {
  assert.deepEqual(swiftFiles.filter((_, position) => swift[position].hasError), []);
});

Deno.test("the helper's operations, arguments and results are those of the protocol", () => {
  const routes = functions.get("route").text.matchAll(/case "(\w+)": return try exchange\.answer\((\w+)\)/g);
  const served = routes.map(([, op, name]) => {
    const [, args, result] = /\(_ args: (\w+)\)(?: throws)? -> (\w+)/.exec(functions.get(name).text);
    return [op, { args: swiftShape(args), result: swiftShape(result) }];
  });
  assert.deepEqual(Object.fromEntries(served), protocol);
  assert.deepEqual(Object.keys(helperOperations(new Scene())).sort(), Object.keys(protocol).sort());
});

Deno.test("the helper knows each word of the protocol, and fails only with its codes", () => {
  const known = new Set(swift.flatMap(stringsIn));
  const words = ["HelperProtocol", "InputStep", "InputResult", "MouseButton", "Encoding"].flatMap((name) =>
    stringsIn(types.get(name))
  );
  // These two are what remains when no other word fits.
  assert.deepEqual(words.filter((word) => !known.has(word)).sort(), ["left", "png"]);
  const codes = swift.flatMap(({ text }) =>
    [...text.matchAll(/Failure\(code: "(\w+)"/g)].map((match) => match[1])
  );
  assert.deepEqual([...new Set(codes)].sort(), stringsIn(types.get("FailureCode")).sort());
});

Deno.test("the alert's Allow is its third button, after two that refuse", () => {
  const buttons = [...functions.get("openDialog").text.matchAll(/(\w+)ButtonTitleKey: "(.*)"/g)];
  assert.deepEqual(buttons.map(([, key, title]) => [key.replace("kCFUserNotification", ""), title]), [
    ["Default", "Don't Allow"],
    ["Alternate", "Cancel"],
    ["Other", "Allow"],
  ]);
});

Deno.test("the helper starts no process, and uses no capture call that macOS 15 removed", () => {
  for (const { text } of swift) {
    assert.doesNotMatch(text, /\bProcess\(|posix_spawn|CGWindowListCreateImage|CGDisplayCreateImage/);
  }
});
