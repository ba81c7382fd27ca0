import { Editor } from "@tiptap/core";
import Typography from "@tiptap/extension-typography";
import StarterKit from "@tiptap/starter-kit";

globalThis.openTipTap = (content) => {
  const element = document.getElementById("editor");
  globalThis.tiptap = new Editor({ element, extensions: [StarterKit, Typography], content });
  globalThis.view = globalThis.tiptap.view;
};
globalThis.openTipTap("<p>The fee is <strong>130 euro</strong> a day.</p>");
