// Pure functions only: nothing here opens a connection.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { switchesFor } from "../../lib/browser/chromium/switches.ts";
import { FORBIDDEN_WILDCARDS, NON_PUBLIC_URL_WILDCARDS, zoneOfHost } from "../../lib/policy/addresses.ts";
import { Reach } from "../../lib/policy/reach.ts";
import { readSettings } from "../../lib/policy/settings.ts";
import { holds } from "../support/seeded.js";

const reachWith = (env = {}) => new Reach(readSettings(env));
const octet = fc.integer({ min: 0, max: 255 });
const fits = (wildcard, text) =>
  new RegExp(`^${RegExp.escape(wildcard).replaceAll("\\*", ".*").replaceAll("\\?", ".")}$`).test(text);

function spellingsOf([a, b, c, d]) {
  const number = ((a * 256 + b) * 256 + c) * 256 + d;
  const halves = `${(a * 256 + b).toString(16)}:${(c * 256 + d).toString(16)}`;
  const dotted = `${a}.${b}.${c}.${d}`;
  return [
    dotted,
    `${dotted}.`,
    `${number}`,
    `0x${number.toString(16)}`,
    [a, b, c, d].map((part) => `0${part.toString(8)}`).join("."),
    `${a}.${b}.${c * 256 + d}`,
    dotted.replace(/\d/g, (digit) => String.fromCharCode(0xff10 + Number(digit))).replaceAll(".", "。"),
    dotted.replaceAll(".", "%2e"),
    `example.com@${dotted}`,
    `[::ffff:${dotted}]`,
    `[0:0:0:0:0:FFFF:${halves}]`,
    `[64:ff9b::${halves}]`,
    `[2002:${halves}::1]`,
  ];
}

holds(
  "link-local addresses are refused in every spelling, whatever the allow list says",
  [octet, octet],
  (c, d) => {
    const reach = reachWith({ NORACU_ALLOW_HOSTS: `169.254.${c}.${d}` });
    for (const host of spellingsOf([169, 254, c, d])) {
      assert.throws(() => reach.resolve(`http://${host}/`), { code: "policy_denied", message: /link-local/ });
      const { hostname } = new URL(`http://${host}/`);
      assert(
        FORBIDDEN_WILDCARDS.some((wildcard) => fits(wildcard, hostname.replace(/[[\]]/g, ""))),
        hostname,
      );
    }
  },
  60,
);

Deno.test("hosts are classed by zone", () => {
  const zones = {
    forbidden:
      "metadata.google.internal metadata.google.internal. metadata 100.100.100.200 168.63.129.16 [fe80::1] [febf::1] [fd00:ec2::254]",
    local: "localhost app.localhost printer.local nas 0.0.0.0 [::] [::1] [fd12::1] 172.31.0.1 100.64.0.1",
    public: "example.com localhost.example.com 172.32.0.1 169.253.0.1 192.169.0.1 [2001:db8::1]",
  };
  for (const [zone, hosts] of Object.entries(zones)) {
    for (const host of hosts.split(" ")) assert.equal(zoneOfHost(host), zone, host);
  }
});

const privateAddress = fc.tuple(fc.constantFrom([127, 0], [10, 9], [172, 16], [192, 168]), octet, octet).map((
  [start, ...end],
) => [...start, ...end]);

holds(
  "a public page reaches a private address only at an origin that the agent opened",
  [privateAddress],
  (address) => {
    for (const host of spellingsOf(address)) {
      const reach = reachWith();
      const url = new URL(`http://${host}:8080/path`);
      assert(reach.whyNotRequest(url, "public"), host);
      assert(NON_PUBLIC_URL_WILDCARDS.some((wildcard) => fits(wildcard, url.href)), host);
      assert.equal(reach.whyNotRequest(url, "local"), undefined);
      reach.noteOpened(new URL("/other", url));
      assert.equal(reach.whyNotRequest(url, "public"), undefined);
      assert(reach.whyNotRequest(new URL(`http://${host}:8081/`), "public"));
    }
  },
  30,
);

Deno.test("a name that turns from public to local is not shown, even if the agent opened it", () => {
  const reach = reachWith();
  const url = new URL("https://rebind.example/");
  reach.noteOpened(url);
  assert.equal(reach.whyNotArrival(url, "203.0.113.9", 443, "public"), undefined);
  assert.match(reach.whyNotArrival(url, "127.0.0.1", 443, "local"), /now resolves/);
});

holds("host lists go by whole labels, and denial wins", [fc.stringMatching(/^[a-w]{1,8}$/)], (label) => {
  const reach = reachWith({
    NORACU_ALLOW_HOSTS: " *.Shop.example, https://bücher.example/ ",
    NORACU_DENY_HOSTS: "x.shop.example",
  });
  const loads = (host) => reach.whyNotRequest(new URL(`wss://${host}/`), "public") === undefined;
  assert.deepEqual([`${label}.shop.example`, `${label}.SHOP.example.`, "xn--bcher-kva.example"].map(loads), [
    true,
    true,
    true,
  ]);
  for (
    const host of [
      `${label}shop.example`,
      `shop.example.${label}`,
      `a.shop.example@${label}.example`,
      "x.shop.example.",
      `${label}.bücher.example`,
    ]
  ) assert(!loads(host), host);
}, 50);

Deno.test("addresses are read as people type them", () => {
  const typed = {
    "example.com/a?b=c": "https://example.com/a?b=c",
    " <HTTP://Example.com> ": "http://example.com/",
    "localhost:3000": "http://localhost:3000/",
    "192.168.1.5/admin": "http://192.168.1.5/admin",
    "example.com:8443": "https://example.com:8443/",
  };
  for (const [text, href] of Object.entries(typed)) assert.equal(reachWith().resolve(text).href, href);
});

holds("whatever is typed, only a web page or a blank one results", [
  fc.constantFrom("", " ", "\t"),
  fc.constantFrom(
    "file",
    "javascript",
    "data",
    "chrome",
    "about",
    "blob",
    "view-source",
    "ftp",
    "ws",
    "http",
  ),
  fc.mixedCase(fc.constantFrom(":", "://", ":blank", ":1", ":file:///")),
  fc.string(),
], (...pieces) => {
  let url;
  try {
    url = reachWith().resolve(pieces.join(""));
  } catch (error) {
    return assert.match(error.code, /^(policy_denied|invalid_arguments)$/);
  }
  assert.match(url.href, /^(https?:|about:blank)/);
}, 1000);

Deno.test("the browser's resolver refuses forbidden hosts, even when the allow list names one", () => {
  const rules = switchesFor(readSettings({ NORACU_ALLOW_HOSTS: "169.254.169.254,a.example" }), true)
    .find((one) => one.startsWith("--host-resolver-rules="));
  for (const host of ["169.254.*", "metadata.google.internal."]) {
    assert(rules.includes(`MAP ${host} ~NOTFOUND`));
  }
  assert.deepEqual(rules.match(/(?<=EXCLUDE )[^,]+/g), ["a.example", "a.example."]);
});
