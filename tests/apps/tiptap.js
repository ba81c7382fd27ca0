import { Editor } from "@tiptap/core";
import Typography from "@tiptap/extension-typography";
import StarterKit from "@tiptap/starter-kit";

globalThis.tiptap = new Editor({
  element: document.getElementById("editor"),
  extensions: [StarterKit, Typography],
  content: "<p>The fee is <strong>130 euro</strong> a day.</p>",
});
globalThis.view = globalThis.tiptap.view;
