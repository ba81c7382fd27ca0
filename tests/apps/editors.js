// Editors, masks and a terminal from npm. `model` is a script that asks the library itself what it holds.
import { script, style } from "./pages.js";

const BOX = `<div id="editor" style="height:300px;width:700px"></div>`;
const OLD = JSON.stringify("if (old) {\n  go();\n}");
const FEE = "<p>The fee is <strong>130 euro</strong> a day.</p>";

/** Its old side is a few pixels wide. */
export const INLINE_DIFF = `${BOX}${script("monaco-editor/min/vs/loader.js")}<script>
  require.config({ paths: { vs: "/npm/monaco-editor/min/vs" } });
  var start = () => new Promise((resolve) => require(["vs/editor/editor.main"], () => {
    const diff = monaco.editor.createDiffEditor(editor, { renderSideBySide: false, glyphMargin: false, lineNumbersMinChars: 1, modifiedAriaLabel: "New" });
    diff.onDidUpdateDiff(() => requestAnimationFrame(() => resolve()));
    diff.setModel({ original: monaco.editor.createModel("old\\nkeep"), modified: monaco.editor.createModel("new\\nkeep") });
  }))</script>`;

const monaco = (options) => ({
  html: `${BOX}${script("monaco-editor/min/vs/loader.js")}<script>
    require.config({ paths: { vs: "/npm/monaco-editor/min/vs" } });
    var start = () => new Promise((resolve) => require(["vs/editor/editor.main"], () => {
      window.code = monaco.editor.create(editor, { value: ${OLD}, language: "java", ${options} });
      requestAnimationFrame(() => resolve());
    }))</script>`,
  model: "code.getValue()",
});

export const CODE_EDITORS = {
  "Monaco": monaco(""),
  "Monaco with a text area and wrapping": monaco(`editContext: false, wordWrap: "on"`),
  "Ace": {
    html: `${BOX}${script("ace-builds/src-min-noconflict/ace.js")}<script>
      var code = ace.edit("editor", { value: ${OLD}, mode: "ace/mode/javascript", useWorker: false })</script>`,
    model: "code.getValue()",
  },
  "CodeMirror 5": {
    html: `${style("codemirror5/lib/codemirror.css")}${BOX}${
      ["lib/codemirror.js", "mode/javascript/javascript.js", "addon/edit/closebrackets.js"]
        .map((path) => script(`codemirror5/${path}`)).join("")
    }<script>var code = CodeMirror(editor, { value: ${OLD}, lineNumbers: true, autoCloseBrackets: true })</script>`,
    model: "code.getValue()",
  },
  "CodeMirror 6": {
    html: `<style>.cm-editor { height: 300px }</style>${BOX}<script src="/codemirror.js"></script>`,
    model: "view.state.doc.toString()",
  },
  "a text area": {
    html: `<textarea id="editor" rows="12" cols="80">old</textarea>`,
    model: "editor.value",
  },
};

/** In normal mode, where Ctrl+A adds one to the next number. */
export const VIM_EDITORS = {
  "Ace": {
    html: `${BOX}${
      ["ace.js", "keybinding-vim.js"].map((name) => script(`ace-builds/src-min-noconflict/${name}`)).join("")
    }
      <script>var code = ace.edit("editor", { value: "limit = 41", keyboardHandler: "ace/keyboard/vim" })</script>`,
    model: "code.getValue()",
  },
  "CodeMirror 5": {
    html: `${style("codemirror5/lib/codemirror.css")}${BOX}${
      ["lib/codemirror.js", "addon/search/searchcursor.js", "addon/edit/matchbrackets.js", "keymap/vim.js"]
        .map((path) => script(`codemirror5/${path}`)).join("")
    }<script>var code = CodeMirror(editor, { value: "limit = 41", keyMap: "vim" })</script>`,
    model: "code.getValue()",
  },
};

const PROSEMIRROR = {
  model: `view.state.doc.children.map((block) => block.textContent).join("\\n")`,
  bold:
    `view.state.doc.firstChild.children.filter((text) => text.marks.length).map(({ text }) => text).join("")`,
};

export const RICH_EDITORS = {
  "ProseMirror": {
    html: `${style("prosemirror-view/style/prosemirror.css")}${BOX}<script src="/prosemirror.js"></script>`,
    ...PROSEMIRROR,
  },
  "TipTap": { html: `${BOX}<script src="/tiptap.js"></script>`, ...PROSEMIRROR },
  "Slate": {
    html: `${BOX}<script src="/slate.js"></script>`,
    model: `slate.children.map(({ children }) => children.map(({ text }) => text).join("")).join("\\n")`,
    bold: `slate.children[0].children.filter(({ bold }) => bold).map(({ text }) => text).join("")`,
  },
  "Quill": {
    html: `${style("quill/dist/quill.snow.css")}<div id="editor">${FEE}</div>${script("quill/dist/quill.js")}
      <script>var quill = new Quill("#editor", { theme: "snow" })</script>`,
    model: "quill.getText().slice(0, -1)",
    bold: `quill.getContents().ops.filter((op) => op.attributes?.bold).map((op) => op.insert).join("")`,
  },
  "Lexical": {
    html: `<div id="editor" contenteditable role="textbox"></div><script src="/lexical.js"></script>`,
    model: "lexicalText()",
    bold: "lexicalBold()",
  },
  "TinyMCE": {
    html: `<textarea id="editor">${FEE}</textarea>${script("tinymce/tinymce.min.js")}
      <script>var start = () => tinymce.init({ selector: "#editor", license_key: "gpl", promotion: false }).then(() => {})</script>`,
    model: `tinymce.activeEditor.getContent().replaceAll("<br></p>", "</p>")
      .replace(/<\\/p>\\n|<br>/g, "\\n").replace(/<[^>]*>/g, "")
      .replace(/^&nbsp;$/gm, "").replaceAll("&nbsp;", " ")`,
    bold: `/<strong>(.*)<\\/strong>/.exec(tinymce.activeEditor.getContent())[1].replaceAll("&nbsp;", " ")`,
  },
};

export const MASKS = `<form onsubmit="clicks.push(amount.getNumericString()); return false">
  <label>Amount <input id="sum" value="3.00"></label><label>Phone <input id="phone"></label>
  <label>Date <input id="date"></label><button>Pay</button></form>
  ${script("autonumeric/dist/autoNumeric.min.js")}${script("inputmask/dist/inputmask.min.js")}<script>
  var amount = new AutoNumeric("#sum", { currencySymbol: "$" });
  Inputmask("(999) 999-9999").mask(phone);
  Inputmask("99/99/9999", { clearIncomplete: true }).mask(date)</script>`;

/** A shell that answers each line after a moment. */
export const terminal = (usesWebGl) =>
  `${style("@xterm/xterm/css/xterm.css")}<div id="box"></div>${script("@xterm/xterm/lib/xterm.js")}${
    script("@xterm/addon-webgl/lib/addon-webgl.js")
  }<script>
  var term = new Terminal({ rows: 12 }), received = "";
  term.open(box);
  if (${usesWebGl}) term.loadAddon(new WebglAddon.WebglAddon());
  term.write("Welcome home\\r\\n$ ");
  term.onData((data) => {
    received += data;
    term.write(data);
    if (data === "\\r") fetch("/slow?ms=10").then(() => setTimeout(() => term.write("\\n    build finished\\r\\n$ "), 1500));
  })</script>`;
