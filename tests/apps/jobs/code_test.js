import { startCode } from "../servers/conda.js";
import { PASSWORD } from "../servers/host.js";
import { appSuite, assertBecomes } from "./suite.js";

appSuite("VS Code", startCode, {
  async "add a line to a file"({ browser, host, open, shows }) {
    await open("/login");
    await browser.fill({ label: "Password", value: PASSWORD, submit: true });
    await shows("prices.txt");
    await browser.click({ text: "prices.txt", count: 2 });
    await shows("birch 9");
    await browser.press_key({ key: "ctrl+End" });
    await browser.type({ text: "17" });
    await browser.press_key({ key: "ctrl+s" });
    await assertBecomes(() => host.read("project/prices.txt"), "ash 12\nbirch 9\n17");
  },

  async "run a command from the palette, where the highlighted entry shows"({ browser, host }) {
    await browser.press_key({ key: "ctrl+a" });
    await browser.press_key({ key: "F1" });
    (await browser.type({ text: "uppercase" })).has('option "Transform to Uppercase" highlighted');
    await browser.press_key({ key: "Enter" });
    await browser.press_key({ key: "ctrl+s" });
    await assertBecomes(() => host.read("project/prices.txt"), "ASH 12\nBIRCH 9\n17");
  },

  async "rename a file from its context menu"({ browser, host }) {
    const view = await browser.snapshot();
    await browser.click({ element_index: view.index('treeitem "prices.txt'), button: "right" });
    await browser.click({ text: "Rename..." });
    await browser.type({ text: "stock\n" });
    await assertBecomes(() => host.read("project/stock.txt"), "ASH 12\nBIRCH 9\n17");
  },
});
