// What the extension does in the page itself, with the debugger or without.
import assert from "node:assert/strict";

export const PAGE_CASES = {
  async "a shadow root that is parsed after the agent came is searched for secrets"({ open }) {
    const view = await open(
      `<script src="/slow?ms=300&type=text/javascript&text="></script><p>Copy: canary-inner</p><div id="host"></div>
      <script>host.attachShadow({ mode: "open" }).innerHTML = "<input hidden type=password value=canary-inner>"</script>`,
    );
    view.has("Copy: [redacted]");
  },

  async "files reach an input, a chooser and a drop zone, up to 10 MB"({ noracu, open, folder }) {
    await Deno.writeTextFile(`${folder}/a.txt`, "héllo");
    await Deno.writeFile(`${folder}/big.png`, new Uint8Array(10 << 20).fill(65));
    await open(`<label>Receipt <input type="file" multiple onchange="show(this.files)"></label>
      <button onclick="const input = Object.assign(document.createElement('input'), { type: 'file', onchange: () => show(input.files) }); input.click()">Loose</button>
      <button onclick="hiddenInput.click()">Hidden</button><input id="hiddenInput" type="file" hidden onchange="show(this.files)">
      <div ondragover="event.preventDefault()" ondrop="event.preventDefault(); show(event.dataTransfer.files)">Drop here</div>
      <p id="out"></p><script>let count = 0;
      const show = ([file]) => { window.last = file; out.textContent = ["Upload", ++count, file.name, file.type, file.size].join(" ") }</script>`);
    for (const [position, text] of ["Receipt", "Loose", "Hidden", "Drop here"].entries()) {
      (await noracu.ok("browser_upload", { text, paths: ["a.txt"] })).has(
        `Upload ${position + 1} a.txt text/plain 6`,
      );
      (await noracu.ok("browser_evaluate", { js: "last.text()" })).has("héllo");
    }
    (await noracu.ok("browser_upload", { text: "Receipt", paths: ["big.png"] })).has("image/png 10485760");
    (await noracu.ok("browser_click", { text: "Hidden" })).has("use browser_upload");
    for (const paths of [["big.png", "a.txt"], Array(11).fill("a.txt"), ["."]]) {
      (await noracu.fails("invalid_arguments", "browser_upload", { text: "Receipt", paths })).has(
        "not_delivered",
      );
    }
  },

  async "the token cannot be uploaded"({ noracu, home, open }) {
    await open(`<input type="file">`);
    const paths = [`${home.home}/tokens/${home.tokens()[0]}`];
    await noracu.fails("policy_denied", "browser_upload", { selector: "input", paths });
  },

  async "a new tab opens only on a granted site"({ noracu, site, open }) {
    await open(`<a target="_blank" href="${site.page("Far", "far.test")}">Far</a>`);
    (await noracu.ok("browser_click", { text: "Far" })).has("no new tab (site_not_granted)");
    assert(!site.requests.some((request) => request.startsWith("far.test")));
  },
};
