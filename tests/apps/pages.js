// Pages that set up apps and widgets from npm, the way their own documentation does.
import { deno } from "../../scripts/shell.ts";
import { ROOT } from "../support/client.js";

const API = {
  openapi: "3.0.0",
  info: { title: "Tree nursery", version: "1" },
  paths: Object.fromEntries(
    ["trees", "orders", "growers", "plots", "deliveries", "invoices"].flatMap((kind) => {
      const id = { name: "id", in: "path", required: true, schema: { type: "integer" } };
      const operation = (summary, parameters) => ({
        tags: [kind],
        summary,
        parameters,
        responses: { 200: { description: "Done" } },
      });
      return [
        [`/api/${kind}`, { get: operation(`List ${kind}`), post: operation(`Add to ${kind}`) }],
        [`/api/${kind}/{id}`, {
          get: operation(`Get one of the ${kind}`, [id]),
          delete: operation(`Remove one of the ${kind}`, [id]),
        }],
      ];
    }),
  ),
};

export const style = (path) => `<link rel="stylesheet" href="/npm/${path}">`;
export const script = (path, type = "") => `<script type="${type}" src="/npm/${path}"></script>`;

const PAGES = {
  swagger: `<title>API</title>${style("swagger-ui-dist/swagger-ui.css")}<div id="ui"></div>${
    script("swagger-ui-dist/swagger-ui-bundle.js")
  }
    <script>SwaggerUIBundle({ url: "/openapi.json", dom_id: "#ui", validatorUrl: null })</script>`,

  quill: `${style("quill/dist/quill.snow.css")}<div id="editor"><p>Old draft</p></div>${
    script("quill/dist/quill.js")
  }
    <script>var quill = new Quill("#editor", { theme: "snow" })</script>`,

  codemirror: `<div id="editor"></div><script src="/codemirror.js"></script>`,

  grid: `<div id="grid" style="height:420px"></div>${
    script("ag-grid-community/dist/ag-grid-community.min.js")
  }<script>
    var rowData = Array.from({ length: 5000 }, (_, at) => ({ plot: "Plot " + (at + 1), tree: ["Ash", "Birch", "Cedar"][at % 3], stock: at * 7 % 1000 }));
    agGrid.createGrid(grid, { rowData, rowSelection: { mode: "multiRow" }, columnDefs: [{ field: "plot" }, { field: "tree" }, { field: "stock", editable: true }] })</script>`,

  flatpickr: `${style("flatpickr/dist/flatpickr.css")}<label>Delivery <input id="day"></label>${
    script("flatpickr/dist/flatpickr.js")
  }
    <script>flatpickr("#day", { defaultDate: "2027-01-15" })</script>`,

  sortable: `<ul id="list">${
    ["Dig", "Plant", "Water", "Prune"].map((task) => `<li style="padding:12px">${task}</li>`).join("")
  }</ul>
    ${script("sortablejs/Sortable.js")}<script>Sortable.create(list, { animation: 150 })</script>`,

  shoelace: `${style("@shoelace-style/shoelace/cdn/themes/light.css")}${
    script("@shoelace-style/shoelace/cdn/shoelace.js", "module")
  }
    <form id="form"><sl-input name="grower" label="Grower"></sl-input>
    <sl-select name="tree" label="Tree"><sl-option value="ash">Ash</sl-option><sl-option value="birch">Birch</sl-option></sl-select>
    <sl-checkbox name="potted">Potted</sl-checkbox><sl-switch name="rush">Rush</sl-switch><sl-button type="submit">Order</sl-button></form>
    <sl-dialog id="done" label="Ordered"><p id="summary"></p><sl-button slot="footer" onclick="done.hide()">Fine</sl-button></sl-dialog>
    <script>form.onsubmit = (event) => { event.preventDefault(); summary.textContent = [...new FormData(form).values()].join(" "); done.show() }</script>`,

  tomselect: `${
    style("tom-select/dist/css/tom-select.css")
  }<label for="town">Town</label><select id="town"><option value="">Choose</option>
    ${Array.from({ length: 3000 }, (_, at) => `<option>Town ${at}</option>`).join("")}</select>
    ${script("tom-select/dist/js/tom-select.complete.js")}<script>new TomSelect("#town")</script>`,

  bootstrap: `${
    style("bootstrap/dist/css/bootstrap.css")
  }<div class="dropdown"><button class="btn btn-primary dropdown-toggle" data-bs-toggle="dropdown">Account</button>
    <ul class="dropdown-menu"><li><a class="dropdown-item" href="#" data-bs-toggle="modal" data-bs-target="#rename">Rename</a></li></ul></div><p id="shown">Unnamed</p>
    <div class="modal fade" id="rename" tabindex="-1"><div class="modal-dialog"><div class="modal-content"><div class="modal-header"><h5>Rename account</h5></div>
    <div class="modal-body"><div class="form-floating"><input id="wanted" class="form-control" placeholder="x"><label for="wanted">New name</label></div></div>
    <div class="modal-footer"><button class="btn btn-primary" data-bs-dismiss="modal" onclick="shown.textContent = wanted.value">Save</button></div></div></div></div>
    ${script("bootstrap/dist/js/bootstrap.bundle.js")}`,
};

const bundles = new Map();

async function bundleOf(name) {
  const file = await Deno.makeTempFile({ suffix: ".js" });
  await deno(["bundle", "--quiet", "--platform=browser", "--format=iife", "-o", file, name], {
    cwd: `${ROOT}tests/apps`,
  });
  return Deno.readFile(file).finally(() => Deno.remove(file));
}

/** Serves what the pages need, and returns their HTML by name. */
export function serveApps(site) {
  site.folder("/npm/", `${ROOT}tests/apps/node_modules/`);
  site.route("/openapi.json", () => Response.json(API));
  site.route("/api/trees/42", () => Response.json({ species: "Sorbus aucuparia" }));
  for (const name of ["codemirror.js", "prosemirror.js", "tiptap.js", "lexical.js", "slate.js", "react.js"]) {
    site.route(`/${name}`, async () => {
      if (!bundles.has(name)) bundles.set(name, bundleOf(name));
      return new Response(await bundles.get(name), { headers: { "content-type": "text/javascript" } });
    });
  }
  return PAGES;
}
