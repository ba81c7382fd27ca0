import assert from "node:assert/strict";
import { browserSuite, times } from "../support/browser.js";

/** The size of a PNG, from its header. */
function sizeOf({ images: [{ data }] }) {
  const header = new DataView(Uint8Array.fromBase64(data.slice(0, 32)).buffer);
  return [header.getUint32(16), header.getUint32(20)];
}

browserSuite("hover, drag and screenshots", {
  async "a hover reports what it reveals"({ noracu, open }) {
    await open(
      `<style>ul { display: none } nav:hover ul { display: block }</style><p style="height:100px">Plain</p><nav><a href="#">Menu</a><ul><li><button onclick="this.textContent = 'Hit'">Item</button></li></ul></nav>`,
    );
    const reply = (await noracu.ok("browser_hover", { text: "Menu" })).has("delivered_verified retry=safe");
    (await noracu.ok("browser_click", { element_index: reply.index('button "Item"') })).has('"Hit"');
    await noracu.ok("browser_hover", { text: "Plain" });
    (await noracu.ok("browser_hover", { x: 5, y: 5 })).has(/^delivered_unverified/);
  },

  async "HTML5 and pointer drags land, also off screen"({ noracu, open }) {
    for (const gap of [50, 1500]) {
      const view = await open(
        `<p draggable="true" ondragstart="event.dataTransfer.setData('text', 'Card')">Card</p><p style="height:${gap}px"></p>
        <button ondragover="event.preventDefault()" ondrop="this.textContent = 'Got ' + event.dataTransfer.getData('text')">Bin</button>`,
      );
      (await noracu.ok("browser_drag", {
        from_index: view.index('clickable "Card"'),
        to_index: view.index('button "Bin"'),
      })).has(/^delivered_verified/, "Got Card");
    }
    await open(
      `<body style="margin:0"><input type="range" aria-label="Level" value="0" style="margin:0;width:400px;height:20px;display:block">`,
    );
    (await noracu.ok("browser_drag", { from: [8, 10], to: [200, 10] })).has(/^delivered_verified/, '= "50"');
  },

  async "a drag whose end goes stale is called off, with the button released"({ noracu, site, open }) {
    const view = await open(
      `<button onpointerdown="bin.textContent = 'Shredder'">Card</button><p style="height:80px"></p><button id="bin" onpointerup="clicks.push('drop')">Archive</button>
      <script>onpointerup = () => clicks.push("up")</script>`,
    );
    await noracu.fails("element_no_longer_valid", "browser_drag", {
      from_index: view.index('button "Card"'),
      to_index: view.index('button "Archive"'),
    });
    assert.deepEqual(await site.run("clicks"), ["up"]);
  },

  async "coordinates read off any screenshot land on the spot"({ noracu, site, open }) {
    await open(
      `<body style="margin:0;height:4000px"><canvas id="pad" width="300" height="200" style="position:absolute;left:500px;top:3000px"
      onclick="clicks.push([event.offsetX, event.offsetY])"></canvas>`,
    );
    const assertHit = async (x, y) => {
      await noracu.ok("browser_click", { x, y });
      const [across, down] = (await site.run("clicks")).at(-1);
      assert(Math.abs(across - 150) < 3 && Math.abs(down - 100) < 3, `hit ${across},${down}`);
      await site.run("clicks.length = 0; scrollTo(0, 0)");
    };
    const whole = await noracu.ok("browser_screenshot", { fullPage: true, format: "png" });
    const scale = Number(/scale ([\d.]+)/.exec(whole.text)[1]);
    assert.deepEqual(sizeOf(whole).map((side) => side <= 1568), [true, true]);
    await assertHit(650 * scale, 3100 * scale);

    const element_index = (await noracu.ok("browser_find", { selector: "canvas" })).index("canvas");
    assert.deepEqual(sizeOf(await noracu.ok("browser_screenshot", { element_index, format: "png" })), [
      300,
      200,
    ]);
    await assertHit(150, 100);

    await site.run("scrollTo(0, 2900)");
    assert.deepEqual(
      sizeOf(
        await noracu.ok("browser_screenshot", {
          clip: { x: 600, y: 150, width: 100, height: 80 },
          format: "png",
        }),
      ),
      [100, 80],
    );
    await assertHit(50, 50);

    await site.run("scrollTo(0, 2900)");
    const viewport = await site.run("[innerWidth, innerHeight]");
    assert.deepEqual(sizeOf(await noracu.ok("browser_screenshot", { format: "png" })), viewport);
    await site.run("scrollTo(0, 100)");
    await assertHit(650, 200);
    await noracu.fails("invalid_arguments", "browser_click", { x: 5000, y: 5 });
  },

  async "no picture passes the limits"({ noracu, open }) {
    await open(
      `<body style="margin:0"><canvas id="noise" width="1280" height="1500"></canvas><p style="height:40000px"></p><script>
      const context = noise.getContext("2d"), image = context.createImageData(1280, 1500);
      image.data.forEach((_, at) => image.data[at] = at % 4 == 3 ? 255 : Math.random() * 256); context.putImageData(image, 0, 0)</script>`,
    );
    for (const args of [{}, { format: "png" }, { format: "png", fullPage: true }]) {
      const reply = await noracu.ok("browser_screenshot", args);
      assert(reply.images[0].data.length <= 700_000);
      assert.equal(reply.images[0].mimeType, `image/${args.format ?? "jpeg"}`);
      if (args.fullPage) assert(reply.has("only the top") && Math.max(...sizeOf(reply)) <= 1568);
    }
  },

  async "labels are drawn for the picture alone"({ noracu, site, open }) {
    await open(times(3, (n) => `<p><button>Choice ${n}</button></p>`));
    const shot = async (args) =>
      (await noracu.ok("browser_screenshot", { format: "png", ...args })).images[0].data;
    const plain = await shot();
    assert.notEqual(await shot({ labels: true }), plain);
    assert.equal(await shot(), plain);
    assert.equal(await site.run("document.documentElement.childElementCount"), 2);
  },
});
