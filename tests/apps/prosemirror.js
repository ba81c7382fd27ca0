import { exampleSetup } from "prosemirror-example-setup";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";

const words = [
  schema.text("The fee is "),
  schema.text("130 euro", [schema.mark("strong")]),
  schema.text(" a day."),
];
const doc = schema.node("doc", null, [schema.node("paragraph", null, words)]);
globalThis.view = new EditorView(document.getElementById("editor"), {
  state: EditorState.create({ doc, plugins: exampleSetup({ schema }) }),
});
