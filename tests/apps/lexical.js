import { HEADING, registerMarkdownShortcuts, TEXT_FORMAT_TRANSFORMERS } from "@lexical/markdown";
import { HeadingNode, registerRichText } from "@lexical/rich-text";
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from "lexical";

const editor = createEditor({ namespace: "test", nodes: [HeadingNode], onError: reportError });
editor.setRootElement(document.getElementById("editor"));
registerRichText(editor);
registerMarkdownShortcuts(editor, [HEADING, ...TEXT_FORMAT_TRANSFORMERS]);
editor.update(() => {
  const words = ["The fee is ", "130 euro", " a day."].map($createTextNode);
  words[1].setFormat("bold");
  $getRoot().append($createParagraphNode().append(...words));
});
globalThis.lexicalText = () =>
  editor.read(() => $getRoot().getChildren().map((block) => block.getTextContent()).join("\n"));
globalThis.lexicalBold = () =>
  editor.read(() =>
    $getRoot().getAllTextNodes().filter((node) => node.hasFormat("bold")).map((node) => node.getTextContent())
      .join("")
  );
