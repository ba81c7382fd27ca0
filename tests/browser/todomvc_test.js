import assert from "node:assert/strict";
import { browserSuite } from "../support/browser.js";
import { ROOT } from "../support/client.js";

browserSuite("TodoMVC in React", {
  async "add, complete, edit, filter and delete, from the replies alone"({ noracu, site }) {
    site.folder("/todo/", `${ROOT}node_modules/todomvc/examples/react/`);
    const act = async (tool, args) => (await noracu.ok(`browser_${tool}`, args)).has(/^delivered_verified/);
    const field = (await noracu.ok("browser_navigate", { url: site.url("/todo/index.html") })).index(
      'textbox "What needs to be done?"',
    );

    const steps = ["Buy milk", "Walk dog", "Pay rent"].map((value) => ({
      tool: "browser_fill",
      arguments: { element_index: field, value, submit: true },
    }));
    const added = (await noracu.ok("run_steps", { steps })).has(/^delivered_verified/, "3 items left").lacks(
      "2 items left",
    );
    (await act("click", { element_index: added.index("checkbox", "Walk dog") })).has(
      "checked",
      "2 items left",
    );

    const editor = (await act("click", { text: "Buy milk", count: 2 })).index('textbox = "Buy milk"');
    (await act("fill", { element_index: editor, value: "Buy oat milk", submit: true })).has("Buy oat milk");

    (await act("click", { element_index: added.index('link "Active"') })).has("#/active", /^- .*Walk dog/m);
    const remove = (await act("hover", { text: "Pay rent" })).index("button", "Pay rent");
    (await act("click", { element_index: remove })).has(/^- .*Pay rent/m, "1 item left");

    await act("click", { element_index: added.index('link "All"') });
    const { body } = await noracu.ok("browser_navigate", { action: "reload" });
    assert.match(body, /checkbox(?!.*checked).*Buy oat milk.*\n.*checked.*Walk dog.*\n1 item left/);
  },
});
