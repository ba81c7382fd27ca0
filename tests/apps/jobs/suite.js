// Everyday jobs in a real app. A job acts only on what replies show, and is checked in the app's database or files.
import assert from "node:assert/strict";
import { poll } from "../../../lib/core/deadline.ts";
import { connectBrowser } from "../../support/browser.js";
import { connectOwnBrowser, wish } from "../../support/own-browser.js";
import { Host } from "../servers/host.js";

const MOST_STALLS = 10;

/** Jobs run in order, and later ones build on earlier ones. `browser.click(…)` calls `browser_click`. */
export function appSuite(name, start, jobs) {
  Deno.test(name, async (test) => {
    await using host = new Host();
    const app = await start(host);
    await using own = Deno.env.get("OWN_BROWSER") ? await connectOwnBrowser() : undefined;
    if (own) await wish(own.person, { action: "grant", site: new URL(app.url).origin });
    await using launched = own ? undefined : await connectBrowser();
    const noracu = launched ?? own.noracu;
    let [calls, stalls] = [0, 0];
    const call = async (tool, args) => {
      calls++;
      const reply = await noracu.call(`browser_${tool}`, args);
      if (Deno.env.get("VERBOSE")) console.log(`> ${tool} ${JSON.stringify(args ?? {})}\n${reply.text}`);
      // On a busy machine an app can block its page for seconds. A model would look again, and go on.
      if (reply.text.startsWith("page_unresponsive") && ++stalls < MOST_STALLS) return call("snapshot");
      assert(!reply.isError, `browser_${tool} ${JSON.stringify(args)} failed:\n${reply.text}`);
      return reply;
    };
    const browser = new Proxy({}, { get: (_, tool) => (args) => call(tool, args) });
    const shows = (text) => browser.wait({ text, timeout_ms: 45_000 });
    const open = (path) => browser.navigate({ url: app.url + path });
    for (const [title, job] of Object.entries(jobs)) {
      await test.step(title, () => job({ ...app, host, browser, open, shows }));
    }
    console.log(`${name}: ${stalls} found the page stalled, of ${calls} calls`);
  });
}

/** Apps save in the background. Until they have, a file may be missing. */
export async function assertBecomes(read, expected) {
  let latest;
  const matches = async () => {
    latest = await Promise.try(read).catch((error) => error);
    return latest === expected || undefined;
  };
  await poll(matches, { timeoutMs: 30_000, everyMs: 250 });
  assert.equal(latest, expected);
}

export function fields(valuesByLabel) {
  return Object.entries(valuesByLabel).map(([label, value]) => ({ label, value }));
}
