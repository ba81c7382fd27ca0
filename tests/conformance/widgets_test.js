// Choices, sliders, drags and scrolling in other people's widgets, checked against each library's own state.
import assert from "node:assert/strict";
import { script, serveApps, style } from "../apps/pages.js";
import { browserSuite, times } from "../support/browser.js";

const react = (form) =>
  `<meta charset="utf-8"><div data-form="${form}"></div><script src="/react.js" charset="utf-8"></script>`;
const fieldsOf = (values) => ({ fields: Object.entries(values).map(([label, value]) => ({ label, value })) });
const trees = `<option value="">Choose</option>${
  ["Alder", "Birch", "Cedar"].map((tree) => `<option>${tree}</option>`).join("")
}`;

const job = (html, run) => async ({ noracu, site, open }) => {
  serveApps(site);
  const act = async (tool, args) => (await noracu.ok(`browser_${tool}`, args)).has(/^delivered_verified/);
  await open(html);
  if (html.includes("react.js")) await noracu.ok("browser_wait", { text: "Potted", timeout_ms: 40_000 });
  await run({ noracu, site, act });
};

browserSuite("widgets from npm", {
  "Ant Design: a form is set unseen, and setting it again changes nothing": job(
    react("ant"),
    async ({ noracu, site, act }) => {
      const values = {
        Tree: "Cedar",
        Plot: "Town 150",
        Town: "Town 17",
        Tags: "Alder",
        Height: 137,
        Potted: true,
      };
      const wanted = {
        tree: "Cedar",
        plot: "Town 150",
        town: "Town 17",
        tags: ["Birch", "Alder"],
        height: 137,
        potted: true,
      };
      for (let round = 0; round < 2; round++) {
        (await act("fill", fieldsOf(values))).lacks("[redacted]");
        assert.deepEqual(await site.run("state"), wanted);
      }
      await act("fill", { label: "Search", value: "Birch" });
      assert.equal(await site.run("document.activeElement.value"), "Birch");
      (await noracu.fails("element_not_found", "browser_fill", { label: "Tree", value: "Oak" })).has("Birch");
    },
  ),

  "MUI: a form is set unseen, and setting it again changes nothing": job(
    react("mui"),
    async ({ site, act }) => {
      const values = { Tree: "Cedar", Tags: "Alder", Town: "Town 17", Height: 137, Potted: true };
      const wanted = { tree: "Cedar", tags: ["Birch", "Alder"], town: "Town 17", height: 137, potted: true };
      for (let round = 0; round < 2; round++) {
        await act("fill", fieldsOf(values));
        assert.deepEqual(await site.run("state"), wanted);
      }
    },
  ),

  "Select2: the widget and the select that it hides agree": job(
    `${
      style("select2/dist/css/select2.css")
    }<p><label for="one">Tree</label><select id="one" style="width:300px">${trees}</select>
    <p><label for="many">Tags</label><select id="many" multiple style="width:300px">${trees}</select>
    ${script("jquery/dist/jquery.js")}${
      script("select2/dist/js/select2.js")
    }<script>$("select").select2()</script>`,
    async ({ noracu, site, act }) => {
      await act("fill", fieldsOf({ Tree: "Cedar", Tags: "Birch" }));
      await act("fill", { fields: ["Birch", "Alder"].map((value) => ({ selector: "#many", value })) });
      assert.deepEqual(await site.run(`[$(one).val(), $(many).val()]`), ["Cedar", ["Alder", "Birch"]]);
      (await noracu.ok("browser_snapshot")).has(/combobox "Cedar"/);
    },
  ),

  "perfect-scrollbar: the pane goes the distance, and the page stays": job(
    `${
      style("perfect-scrollbar/css/perfect-scrollbar.css")
    }<div id="pane" style="position:relative;height:200px;width:300px">${
      times(80, (n) => `<div style="height:20px">Row ${n}</div>`)
    }</div><div style="height:3000px"></div>${script("perfect-scrollbar/dist/perfect-scrollbar.js")}
    <script>new PerfectScrollbar(pane)</script>`,
    async ({ site, act }) => {
      (await act("scroll", { text: "Row 3", pages: 2 })).has("Row 20");
      assert.deepEqual(await site.run("[Math.round(pane.scrollTop), scrollY]"), [340, 0]);
      await act("scroll", { text: "Row 20", pages: 50 });
      assert.deepEqual(await site.run("[Math.round(pane.scrollTop), scrollY]"), [1400, 0]);
    },
  ),

  "ECharts: a legend entry and a slice of a ring are hit": job(
    `<div id="box" style="width:500px;height:400px"></div>${script("echarts/dist/echarts.js")}<script>
    var chart = echarts.init(box, null, { renderer: "svg" });
    const data = [{ name: "Alder", value: 9, itemStyle: { color: "#008080" } }, { name: "Birch", value: 1 }];
    chart.setOption({ animation: false, legend: {}, series: { type: "pie", radius: ["55%", "65%"], label: { show: false }, data } });
    chart.on("click", ({ name }) => clicks.push(name))</script>`,
    async ({ noracu, site }) => {
      await noracu.ok("browser_click", { selector: 'path[fill="#008080"]:first-of-type' });
      assert.deepEqual(await site.run("clicks"), ["Alder"]);
      await noracu.ok("browser_click", { text: "Birch" });
      assert.equal(await site.run("chart.getOption().legend[0].selected.Birch"), false);
    },
  ),

  "SortableJS: cards go before, after and into, within a list and across": job(
    `<div style="display:flex;gap:20px">${
      Object.entries({ Open: ["Dig", "Plant", "Water", "Prune"], Done: [] }).map(([title, tasks]) =>
        `<section><h2>${title}</h2><ul style="width:200px;min-height:100px">${
          tasks.map((task) => `<li style="padding:12px">${task}</li>`).join("")
        }</ul></section>`
      ).join("")
    }</div>${script("sortablejs/Sortable.js")}
    <script>for (const list of document.querySelectorAll("ul")) Sortable.create(list, { group: "all", animation: 150 })</script>`,
    async ({ site, act }) => {
      const moves = [
        ["Dig", "before", "Prune", "Plant Water Dig Prune|"],
        ["Prune", "after", "Plant", "Plant Prune Water Dig|"],
        ["Water", "into", "Done", "Plant Prune Dig|Water"],
        ["Plant", "before", "Water", "Prune Dig|Plant Water"],
        ["Dig", "after", "Plant", "Prune|Plant Dig Water"],
      ];
      const read =
        `[...document.querySelectorAll("ul")].map((list) => [...list.children].map((one) => one.textContent).join(" ")).join("|")`;
      for (const [from_text, position, to_text, order] of moves) {
        await act("drag", { from_text, position, to_text });
        assert.equal(await site.run(read), order);
      }
    },
  ),
});
