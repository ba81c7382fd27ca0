import { serveApps } from "../../apps/pages.js";
import { times } from "../../support/browser.js";
import { ROOT } from "../../support/client.js";

/** Debian's python3.11-doc. */
const DOCS = Deno.env.get("PYTHON_DOCS") ?? "/usr/share/doc/python3.11/html/";
const COUNTER =
  `<button id="count" onclick="out.textContent = 'Counted ' + ++window.n">Count</button><p id="out"></p><script>n = 0</script>`;

export const FIELDS = [
  "First name",
  "Last name",
  "Company",
  "Street",
  "Floor",
  "Town",
  "Region",
  "Postcode",
  "Country",
  "Phone",
];

/** Serves the pages that are measured, and returns their addresses. */
export function servePages(site) {
  site.folder("/docs/", DOCS);
  site.folder("/todo/", `${ROOT}node_modules/todomvc/examples/react/`);
  site.route("/favicon.ico", () => new Response(null, { status: 204 }));
  site.route(
    "/welcome",
    (_, url) =>
      new Response(`<h1>Welcome back, ${url.searchParams.get("user")}</h1>`, {
        headers: { "content-type": "text/html" },
      }),
  );
  const large = Deno.readTextFileSync(`${DOCS}library/stdtypes.html`);
  const row = (n) =>
    `<tr id="r${n}"><td>${n}</td><td>Customer ${n}</td><td>user${n}@example.com</td><td>$${
      n * 3
    }.00</td><td><button>Edit</button></td></tr>`;
  const card = (n) =>
    `<div class="card"><h3>Seedling ${n}</h3><a href="/plants/${n}">Details</a> <a href="/growers/${
      n % 40
    }">Grower ${n % 40}</a>
    <p>Raised from seed in bed ${n % 23}, and hardy down to ${
      n % 17
    } degrees below zero.</p><button>Add to basket</button></div>`;
  return {
    reset: site.route("/reset", "<p>Reset</p><script>localStorage.clear()</script>"),
    tiny: site.route("/tiny", `<h1>Tiny</h1>${COUNTER}`),
    form: site.route(
      "/form",
      `<form>${
        FIELDS.map((name, at) => `<p><label>${name} <input id="f${at}"></label></p>`).join("")
      }</form>`,
    ),
    medium: site.url("/docs/library/json.html"),
    large: site.url("/docs/library/stdtypes.html"),
    largeWithButton: site.route(
      "/docs/library/counter.html",
      large.replace("<h1>", `${COUNTER}<h1>`).replace(/^[^]*?<html/, "<html"),
    ),
    swagger: site.route("/swagger", serveApps(site).swagger),
    todo: site.url("/todo/index.html"),
    signIn: site.route(
      "/sign-in",
      `<h1>Sign in</h1><form action="/welcome"><p><label>User <input id="user" name="user"></label></p>
      <p><label>Password <input id="password" type="password"></label></p><button>Continue</button></form>`,
    ),
    cards: site.route(
      "/cards",
      `<style>.card { display: inline-block; width: 280px; margin: 8px; padding: 8px; border: 1px solid #ccc }</style>${
        times(700, card)
      }`,
    ),
    rows: site.route(
      "/rows",
      `<table><tr><th>No.</th><th>Name</th><th>Email</th><th>Balance</th><th></th></tr>${
        times(5000, row)
      }</table><script>
      addEventListener("click", ({ target }) => { if (target.localName == "button") target.closest("tr").cells[1].innerHTML = '<input aria-label="New name">' });
      addEventListener("keydown", ({ key, target }) => { if (key == "Enter") target.parentNode.textContent = target.value + " (saved)" })</script>`,
    ),
  };
}
