// The browser's rules must decide as `Reach` does. Addresses here are only matched as text; none is loaded.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { rulesFor } from "../../lib/browser/bridge/rules.ts";
import { Reach } from "../../lib/policy/reach.ts";

/** `declarativeNetRequest`, for a request from a public page. */
function isBlocked(rules, url) {
  const host = url.hostname.replace(/\.$/, "");
  const fitting = rules.filter(({ regexFilter = "", urlFilter = "|", requestDomains }) =>
    RegExp(regexFilter).test(url.href) && url.href.startsWith(urlFilter.slice(1)) &&
    (requestDomains?.some((domain) => `.${host}`.endsWith(`.${domain}`)) ?? true)
  );
  return fitting.sort((a, b) => b.priority - a.priority)[0]?.action === "block";
}

const name = fc.array(fc.constantFrom("a", "b", "ab", "test", "local", "localhost"), {
  minLength: 1,
  maxLength: 3,
})
  .map((labels) => labels.join("."));
const octet = fc.oneof(
  fc.constantFrom(0, 10, 15, 16, 31, 32, 63, 64, 100, 127, 128, 168, 169, 172, 192, 254),
  fc.nat(255),
);
const host = fc.oneof(
  name,
  name.map((one) => `${one}.`),
  fc.tuple(octet, octet, octet, octet).map((octets) => octets.join(".")),
  fc.constantFrom("[::1]", "[fd12::1]", "[fe80::1]", "[::ffff:7f00:1]", "[2001:db8::1]"),
);
const address = fc.tuple(
  fc.constantFrom("http", "https", "ws"),
  fc.constantFrom("", "a.test@", "a.test:1@"),
  host,
  fc.constantFrom("", ":81"),
)
  .map(([scheme, user, host, port]) => new URL(`${scheme}://${user}${host}${port}/a.test/@b/`));
const patterns = fc.array(fc.tuple(fc.constantFrom("", "*."), name).map((parts) => parts.join("")), {
  maxLength: 4,
});

Deno.test("the rules refuse exactly what the policy does", async () => {
  await fc.assert(
    fc.property(
      address,
      fc.option(patterns, { nil: undefined, freq: 2 }),
      patterns,
      (url, allowHosts, denyHosts) => {
        const settings = { allowHosts, denyHosts };
        assert.equal(
          isBlocked(rulesFor(settings, []), url),
          new Reach(settings).whyNotRequest(url, "public") !== undefined,
        );
      },
    ),
    { seed: 7, numRuns: 3_000 },
  );
});

Deno.test("an opened origin admits only itself", () => {
  const rules = rulesFor({ denyHosts: [] }, [new URL("http://localhost:3000/app")]);
  const blocked = [
    "http://localhost:3000/x",
    "ws://localhost:3000/",
    "http://localhost:30001/",
    "http://localhost:3000@localhost/",
  ];
  assert.deepEqual(blocked.map((url) => isBlocked(rules, new URL(url))), [false, false, true, true]);
});
