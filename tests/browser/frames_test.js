import assert from "node:assert/strict";
import { browserSuite, times } from "../support/browser.js";

const inner = (name) =>
  `<p>${name} text</p><input aria-label="${name} field"><p style="height:400px"></p>
  <button onclick="this.textContent = '${name} hit ' + document.querySelector('input').value">${name} button</button>`;

browserSuite("frames", {
  async "frames of every kind appear in place, and take input"({ noracu, site, open }) {
    const nested = site.page(
      `<p>Middle</p><iframe width="250" height="100" src="${site.page(inner("nested"), "c.test")}"></iframe>`,
      "b.test",
    );
    let view = await open(
      `<p>Top</p><iframe title="Same" src="${site.page(inner("same"))}"></iframe><p>Between</p>
      <iframe src="${
        site.page(inner("cross"), "localhost")
      }" style="border:12px solid;padding:9px"></iframe><p style="height:900px"></p>
      <iframe src="${nested}" height="200"></iframe>
      <div style="transform:rotate(20deg) scale(.7);width:320px"><iframe src="${
        site.page(inner("turned"), "d.test")
      }"></iframe></div>
      <iframe srcdoc="${
        inner("written").replaceAll('"', "&quot;")
      }"></iframe><iframe sandbox="allow-scripts" src="${site.page(inner("boxed"))}"></iframe><p>Bottom</p>`,
    );
    // On a busy machine a frame may miss its time, and the view says so.
    for (let looks = 0; looks < 10 && view.body.includes("not answering"); looks++) {
      view = await noracu.ok("browser_snapshot");
    }
    assert.match(
      view.body,
      /Top\n\[\d+\] iframe "Same"\n {2}same text\n[^]*Between[^]*cross text[^]*Middle[^]*\n {4}nested text[^]*Bottom/,
    );
    for (const name of ["same", "cross", "nested", "turned", "written", "boxed"]) {
      (await noracu.ok("browser_fill", { element_index: view.index(`textbox "${name} field"`), value: "a" }))
        .has(/^delivered_verified/);
      await noracu.ok("browser_type", { text: "b" });
      (await noracu.ok("browser_click", { text: `${name} button` })).has(
        /^delivered_verified/,
        `${name} hit ab`,
      );
    }
    (await noracu.ok("browser_find", { text: "nested text" })).has("1 match");
    (await noracu.ok("browser_read")).has("cross text", "nested text");
  },

  async "a cover over a frame stops the click"({ noracu, site, open }) {
    const view = await open(
      `<iframe src="${
        site.page("<button>Pay</button>", "b.test")
      }"></iframe><div style="position:fixed;inset:0" onclick="clicks.push(1)">Cover</div>`,
    );
    await noracu.fails("occluded", "browser_click", { element_index: view.index('button "Pay"') });
    assert.deepEqual(await site.run("clicks"), []);
  },

  async "effects cross frames both ways"({ noracu, site, open }) {
    const child = site.page(
      `<button onclick="parent.postMessage('Paid', '*')">Pay</button><p id="out"></p><script>onmessage = ({ data }) => out.textContent = data</script>`,
      "b.test",
    );
    await open(
      `<button onclick="frames[0].postMessage('Asked', '*')">Ask</button><iframe src="${child}"></iframe><p id="out"></p><script>onmessage = ({ data }) => out.textContent = data</script>`,
    );
    (await noracu.ok("browser_click", { text: "Pay" })).has(/^delivered_verified/, "Paid");
    (await noracu.ok("browser_click", { text: "Ask" })).has(/^delivered_verified/, "Asked");
  },

  async "a frame that an action opens or steers is shown, and its old indexes end"({ noracu, site, open }) {
    const second = site.page("<p>Second step</p>", "c.test");
    const first = site.page(`<a href="${second}">Onward</a>`, "b.test");
    await open(
      `<button onclick="document.body.insertAdjacentHTML('beforeend', '<iframe src=${first}></iframe>')">Start</button>`,
    );
    const link = (await noracu.ok("browser_click", { text: "Start" })).index('link "Onward"');
    (await noracu.ok("browser_click", { element_index: link })).has(/^delivered_verified/, "Second step");
    await noracu.fails("element_no_longer_valid", "browser_click", { element_index: link });
  },

  async "going back can mean a frame's own history"({ noracu, site, open }) {
    await open(`<iframe src="${site.page(`<a href="${site.page("<p>Second</p>")}">Onward</a>`)}"></iframe>`);
    await noracu.ok("browser_click", { text: "Onward" });
    (await noracu.ok("browser_navigate", { action: "back" })).has("Onward");
  },

  async "a long frame is paged exactly once, and scrolls"({ noracu, site, open }) {
    const view = await open(
      `<iframe height="600" src="${
        site.page(times(2000, (n) => `<p style="margin:0;height:34px">inner${n}x</p>`), "b.test")
      }"></iframe>${times(2000, (n) => `<p>outer${n}x</p>`)}`,
    );
    const found = (await noracu.pages("browser_snapshot")).flatMap((reply) =>
      reply.body.match(/\w+\d+x/g) ?? []
    );
    assert.deepEqual([found.length, new Set(found).size], [4000, 4000]);
    (await noracu.ok("browser_scroll", { element_index: view.index("iframe"), pages: 4 })).has("inner65x");
  },

  async "a hung frame does not hold up its page"({ noracu, site, open }) {
    const hung = site.page(
      "<script>setTimeout(() => { for (const end = Date.now() + 7000; Date.now() < end;); })</script>",
      "hung.test",
    );
    await open(`<button onclick="this.textContent = 'Hit'">Go</button><iframe src="${hung}"></iframe>`).then((
      view,
    ) => view.has("frame not answering"));
    (await noracu.ok("browser_click", { text: "Go" })).has('"Hit"');
  },
});
