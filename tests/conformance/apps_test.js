// Whole jobs in other people's apps. Each acts only on what replies show; `site.run` only checks the result.
import assert from "node:assert/strict";
import { serveApps } from "../apps/pages.js";
import { browserSuite } from "../support/browser.js";

const job = (app, run) => async ({ noracu, site, open }) => {
  const act = async (tool, args) => (await noracu.ok(`browser_${tool}`, args)).has(/^delivered_verified/);
  await run({
    view: await open(serveApps(site)[app]),
    noracu,
    site,
    act,
    click: (element_index, more) => act("click", { element_index, ...more }),
  });
};

browserSuite("apps from npm", {
  "Swagger UI: call an operation and read its answer": job("swagger", async ({ view, act, click }) => {
    const opened = await click(view.index('button "GET /api/trees/{id}'));
    await click(opened.index('button "Try it out"'));
    await act("fill", { element_index: opened.index('textbox "id"'), value: "42" });
    (await act("click", { text: "Execute" })).has("Sorbus aucuparia");
  }),

  "Quill: replace the text and make it bold": job("quill", async ({ view, site, act, click }) => {
    await act("fill", { element_index: view.index("textbox"), value: "First\nSecond" });
    await act("press_key", { key: "cmd+a" });
    (await click(view.index('button "bold"'))).has("pressed");
    assert.equal(
      await site.run("quill.root.innerHTML"),
      "<p><strong>First</strong></p><p><strong>Second</strong></p>",
    );
  }),

  "CodeMirror: replace a document that is only partly drawn": job(
    "codemirror",
    async ({ view, site, act }) => {
      await act("fill", { element_index: view.index("textbox"), value: "if (a) {\n  b();\n}" });
      await act("type", { text: " // done" });
      assert.equal(await site.run("view.state.doc.toString()"), "if (a) {\n  b();\n} // done");
    },
  ),

  "AG Grid: scroll a virtual list, select a row, edit a cell, sort": job(
    "grid",
    async ({ view, noracu, site, act, click }) => {
      const element_index = view.index("scrollable");
      await act("scroll", { element_index, pages: 5 });
      const screen = await act("scroll", { element_index, pages: 5 });
      await noracu.fails("element_no_longer_valid", "browser_click", {
        element_index: view.index("checkbox", '"Plot 2"'),
      });
      const box = screen.index("checkbox", '"Plot 88"');
      (await click(box)).has(`[${box}] checkbox`, "(checked)");
      await click(screen.index('clickable "609"', '"Plot 88"'), { count: 2 });
      await act("type", { text: "5000\n" });
      assert.equal(await site.run("rowData[87].stock"), 5000);
      const header = view.index('clickable "Stock"');
      await click(header);
      await click(header);
      assert.match(
        (await act("scroll", { element_index, direction: "up", pages: 20 })).body,
        /"Stock".*\n.*"Plot 88".*"5000"/,
      );
    },
  ),

  "flatpickr: pick a day two months on": job("flatpickr", async ({ view, site, click }) => {
    const next = (reply) => click(reply.index('clickable ("flatpickr-next-month")'));
    const march = await next(await next(await click(view.index('textbox "Delivery"'))));
    (await click(march.index('clickable "March 9, 2027"'))).has('= "2027-03-09"');
    assert.equal(await site.run("day.value"), "2027-03-09");
  }),

  "SortableJS: drag the first task to the end": job("sortable", async ({ view, site, act }) => {
    await act("drag", {
      from_index: view.index('clickable "Dig"'),
      to_index: view.index('clickable "Prune"'),
    });
    assert.equal(
      await site.run("[...list.children].map((item) => item.textContent).join()"),
      "Plant,Water,Prune,Dig",
    );
  }),

  "Shoelace: fill a form of web components and close its dialog": job(
    "shoelace",
    async ({ view, act, click }) => {
      const values = {
        'textbox "Grower"': "Nursery",
        'combobox "Tree"': "Birch",
        'checkbox "Potted"': true,
        'switch "Rush"': true,
      };
      await act("fill", {
        fields: Object.entries(values).map(([label, value]) => ({ element_index: view.index(label), value })),
      });
      const dialog = (await click(view.index('button "Order"'))).has('dialog "Ordered"', "Nursery", "birch");
      (await click(dialog.index('button "Fine"'))).has('- dialog "Ordered"');
    },
  ),

  "Tom Select: choose one of 3,000 options": job("tomselect", async ({ view, site, act, click }) => {
    const element_index = view.index('combobox "Town"');
    await act("fill", { element_index, value: "Town 2900" });
    assert.equal(await site.run("town.value"), "Town 2900");
    const offered = await act("fill", { element_index, value: "2718" });
    await click(offered.index('option "Town 2718"'));
    assert.equal(await site.run("town.value"), "Town 2718");
  }),

  "Bootstrap: through a menu into a modal": job("bootstrap", async ({ view, noracu, act, click }) => {
    const account = view.index('button "Account"');
    const modal = await click((await click(account)).index('link "Rename"'));
    await noracu.fails("occluded", "browser_click", { element_index: account });
    await act("fill", { element_index: modal.index('textbox "New name"'), value: "Orchard" });
    (await click(modal.index('button "Save"'))).has('~ "Orchard"');
  }),
});
