// Where the Mac layer and the browser layer meet, with a real Chromium as the app.
import assert from "node:assert/strict";
import { join } from "node:path";
import { macTest } from "../rigs/session.js";
import { CHROMIUM, CLOSED_BROWSER } from "../support/browser.js";
import { startSite } from "../support/site.js";

macTest(
  "the browser attaches to an app that mac_app launched, and the alert approves its upload",
  async (mac, scene) => {
    let chromium;
    const start = (app) => {
      chromium = new Deno.Command(CLOSED_BROWSER.NORACU_CHROMIUM, {
        args: [...app.arguments, "--headless", ...Deno.uid() ? [] : ["--no-sandbox"], "about:blank"],
        env: { TEST_CHROMIUM: CHROMIUM },
        stdout: "null",
        stderr: "null",
      }).spawn();
      app.pid = chromium.pid;
      app.openWindow("New Tab", [0, 30, 400, 300]);
    };
    scene.installed.push({
      name: "Chromium",
      bundleId: "org.chromium.Chromium",
      path: "/Applications/Chromium.app",
      start,
    });
    await using site = startSite();
    const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    const cdp_port = listener.addr.port;
    listener.close();
    const folder = await Deno.makeTempDir();
    try {
      await mac.fails("policy_denied", "browser_launch", { cdp_port });
      await mac.ok("mac_app", { action: "launch", app: "Chromium", cdp_port });
      await mac.ok("browser_launch", { cdp_port });
      await mac.ok("browser_navigate", { url: site.remotePage("<input type=file>") });

      const upload = { selector: "input", paths: [join(folder, "taxes.txt")] };
      await Deno.writeTextFile(upload.paths[0], "private");
      scene.answer = () => false;
      await mac.fails("not_approved", "browser_upload", upload);
      scene.answer = () => true;
      (await mac.ok("browser_upload", upload)).has("taxes.txt");
      assert.deepEqual(scene.questions.map((question) => question.endsWith("taxes.txt")), [true, true]);
    } finally {
      chromium?.kill();
      await chromium?.status;
      await Deno.remove(folder, { recursive: true });
    }
  },
  { ...CLOSED_BROWSER, NORACU_LAYERS: "mac,browser", NORACU_ALLOW_CDP: "1" },
  { skipsPauses: false },
);
