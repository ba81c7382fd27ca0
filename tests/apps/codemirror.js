import { basicSetup, EditorView } from "codemirror";

const doc = Array.from({ length: 400 }, (_, at) => `let line${at} = ${at};`).join("\n");
globalThis.view = new EditorView({
  doc,
  extensions: [basicSetup],
  parent: document.getElementById("editor"),
});
