import { existsSync } from "node:fs";
import { startJupyter } from "../servers/conda.js";
import { PASSWORD } from "../servers/host.js";
import { appSuite, assertBecomes } from "./suite.js";

appSuite("JupyterLab", startJupyter, {
  async "make a folder with a toolbar button"({ browser, host, open, shows }) {
    await open(`/lab?token=${PASSWORD}`);
    await shows("todo.txt");
    await browser.click({ text: "New Folder" });
    await browser.type({ text: "plots\n" });
    await assertBecomes(() => existsSync(host.path("notes/plots")), true);
  },

  async "rename a file from its context menu"({ browser, host }) {
    await browser.click({ text: "todo.txt", button: "right" });
    await browser.click({ text: "Rename" });
    await browser.type({ text: "chores\n" });
    await assertBecomes(() => host.read("notes/chores.txt"), "water the seedlings\n");
  },

  async "run a cell, and save on closing its tab"({ browser, host, shows }) {
    await browser.click({ text: "Python 3 (ipykernel)", near: "Notebook" });
    await shows("Idle");
    const view = await browser.snapshot();
    await browser.fill({ element_index: view.index("textbox"), value: "6 * 7 * 101" });
    await browser.click({ element_index: view.index('button "Run this cell') });
    await shows("4242");
    await browser.click({ text: "Close Untitled.ipynb" });
    await browser.click({ text: "Save" });
    const output = () =>
      JSON.parse(host.read("notes/Untitled.ipynb")).cells[0].outputs[0]
        .data["text/plain"].join();
    await assertBecomes(output, "4242");
  },

  async "choose a theme from a submenu"({ browser, host }) {
    const menu = await browser.click({ text: "Settings" });
    const themes = await browser.click({ element_index: menu.index('menuitem "Theme" submenu') });
    themes.has(/"JupyterLab Light" checked/);
    await browser.click({ text: "JupyterLab Dark" });
    const file = ".jupyter/lab/user-settings/@jupyterlab/apputils-extension/themes.jupyterlab-settings";
    await assertBecomes(() => host.read(file).includes('"theme": "JupyterLab Dark"'), true);
  },
});
