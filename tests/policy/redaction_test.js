import assert from "node:assert/strict";
import * as fc from "fast-check";
import { redactUrls } from "../../lib/policy/redaction.ts";
import { holds } from "../support/seeded.js";

const secret = fc.string({ unit: "grapheme", maxLength: 12 }).map((text) => `SECRET${text}END`);
const credentialName = fc.mixedCase(
  fc.constantFrom(
    "token",
    "access_token",
    "session",
    "jwt",
    "signature",
    "X-Amz-Signature",
    "api-key",
    "user[password]",
    "%74oken",
  ),
);
const plainParameters = fc.array(
  fc.constantFrom("q=a+b", "token_type=bearer", "password_hint=pet", "code=SKU1", "tokens=3", "flag"),
  { maxLength: 3 },
);

holds("a credential goes from a query or a fragment, and all else stays", [
  credentialName,
  secret,
  plainParameters,
  plainParameters,
  fc.constantFrom("?", "#", "#/route?"),
  fc.constantFrom("https://a.example/p", "/p"),
], (name, value, before, after, start, base) => {
  const urlWith = (text) => `see ${base}${start}${[...before, `${name}=${text}`, ...after].join("&")} now`;
  assert.equal(redactUrls(urlWith(encodeURIComponent(value))), urlWith("[redacted]"));
});

holds("a credential goes from a URL inside another, and from before the host", [secret], (value) => {
  const inner = `https://a.example/?token=${encodeURIComponent(value)}`;
  for (
    const text of [
      `/go?next=${encodeURIComponent(inner)}`,
      `/go?next=${inner}`,
      `ftp://ash:${encodeURIComponent(value)}@a.example/`,
    ]
  ) {
    assert.doesNotMatch(redactUrls(text), /SECRET|END/);
  }
});

Deno.test("a credential goes from a URL as JSON spells it", () => {
  assert.equal(
    redactUrls(String.raw`{"a":"https:\/\/ash:pw@a.example\/?q=1\u0026token=abc\u0026r=2"}`),
    String.raw`{"a":"https:\/\/[redacted]@a.example\/?q=1\u0026token=[redacted]\u0026r=2"}`,
  );
});

Deno.test("code is a credential only beside state, or if it is long and random", () => {
  assert.equal(redactUrls("/do?form_nonce=8c0d97b80c&annonce=12"), "/do?form_nonce=[redacted]&annonce=12");
  assert.equal(redactUrls("/cb?code=7f3a9c1e5b2d48a6c0e1"), "/cb?code=[redacted]");
  assert.equal(redactUrls("/cb?code=abc#state=1"), "/cb?code=[redacted]#state=1");
  for (
    const text of [
      "/shop?code=abc",
      "/shop?code=abc and /other?state=1",
      "mail ash@example.com",
      "https://a.example/@ash",
    ]
  ) assert.equal(redactUrls(text), text);
});
