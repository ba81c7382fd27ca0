import { findBrowser } from "../../lib/browser/chromium/locate.ts";
import { connect, ROOT } from "./client.js";
import { startSite } from "./site.js";

export const CHROMIUM = findBrowser({ chromium: Deno.env.get("NORACU_CHROMIUM") || undefined });

/** Settings that keep the browser on loopback. */
export const CLOSED_BROWSER = {
  NORACU_LAYERS: "browser",
  NORACU_CHROMIUM: `${ROOT}tests/support/closed-chromium.sh`,
  TEST_CHROMIUM: CHROMIUM,
};

export function connectBrowser(options = {}) {
  return connect({ ...options, env: { ...CLOSED_BROWSER, ...options.env } });
}

/** What `browserSuite` runs against. tests/bridge/shared_test.js puts the extension here for a second run. */
export const suiteDriver = { label: "", connect: connectBrowser, differs: () => false };

/**
 * Runs cases in order against one server and one site. Each gets `noracu`, `site`, and `open(html)`, which
 * navigates to a new page that `site.run` can reach.
 */
export function browserSuite(name, cases, options) {
  Deno.test(name + suiteDriver.label, async (test) => {
    await using site = startSite();
    await using noracu = await suiteDriver.connect(options, site);
    const open = (body) => noracu.ok("browser_navigate", { url: site.remotePage(body) });
    const only = Deno.env.get("CASE");
    for (const [title, run] of Object.entries(cases)) {
      if (suiteDriver.differs(title)) continue;
      if (!only || title.includes(only)) await test.step(title, () => run({ noracu, site, open }));
    }
  });
}

export function times(count, make) {
  return Array.from({ length: count }, (_, position) => make(position + 1)).join("");
}
