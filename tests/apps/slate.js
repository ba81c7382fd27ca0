import { createElement as h } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { createEditor } from "slate";
import { Editable, Slate, withReact } from "slate-react";

const editor = globalThis.slate = withReact(createEditor());
const initialValue = [{
  children: [{ text: "The fee is " }, { text: "130 euro", bold: true }, { text: " a day." }],
}];
const renderLeaf = ({ attributes, children, leaf }) => h(leaf.bold ? "strong" : "span", attributes, children);
flushSync(() =>
  createRoot(document.getElementById("editor")).render(
    h(Slate, { editor, initialValue }, h(Editable, { renderLeaf })),
  )
);
