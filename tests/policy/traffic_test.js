import assert from "node:assert/strict";
import { redactBody, redactHeader } from "../../lib/policy/traffic.ts";

const SECRET = "s3cr3t-value";
const NAMES = [
  "password",
  "newPassword",
  "access_token",
  "client_secret",
  "apiKey",
  "_csrf",
  "user_pwd",
  "cvc",
  "set_session",
];
const FORMS = [
  (name) => JSON.stringify({ kept: "plain", deep: [{ [name]: SECRET }] }),
  (name) => JSON.stringify({ kept: "plain", [name]: { all: [SECRET] } }),
  (name) => JSON.stringify([{ name, value: SECRET }, "plain"]),
  (name) => JSON.stringify({ kept: "plain", inner: JSON.stringify({ [name]: SECRET }) }),
  (name) => JSON.stringify({ query: `mutation { signIn(who: "plain", ${name}: "${SECRET}") }` }),
  (name) => `{"kept": "plain", "${name}": "${SECRET}`,
  (name) => `{"${name}":"${SECRET}"}\n{"kept":"plain"}`,
  (name) => `${name}=${SECRET}&kept=plain`,
  (name) => `kept=plain&user%5B${name}%5D=${SECRET}`,
  (name) => `kept=plain&data=${encodeURIComponent(JSON.stringify({ [name]: SECRET }))}`,
  (name) => `--b\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${SECRET}\r\n--b\r\n\r\nplain`,
  (name) => `<a>plain</a><x:${name} type="t">${SECRET}</x:${name}>`,
  (name) => `<p>plain<input value='${SECRET}' name=${name}><meta name="${name}" content="${SECRET}">`,
  (name) => `<script>window.config = { kept: 'plain', ${name}: '${SECRET}' }</script>`,
];

Deno.test("a credential field is hidden in every form of body, and its neighbour is not", () => {
  for (const body of NAMES.flatMap((name) => FORMS.map((form) => form(name)))) {
    const shown = redactBody(body);
    assert(!shown.includes(SECRET) && shown.includes("plain"), `${body}\n${shown}`);
  }
  assert.equal(
    redactBody("grant_type=authorization_code&code=abc"),
    "grant_type=authorization_code&code=[redacted]",
  );
});

Deno.test("what explains a failure is left as it is", () => {
  for (
    const body of [
      `{"id":12345678901234567890,"code":"E42","token_type":"bearer","author":"Ann","has_password":true}`,
      "code=E42&title=Basic+information",
      "<h1>Invalid token</h1><p>Basic information is missing",
    ]
  ) assert.equal(redactBody(body), body);
  for (
    const name of ["www-authenticate", "content-type", "access-control-allow-credentials", "idempotency-key"]
  ) {
    assert.equal(redactHeader(name, "kept"), "kept");
  }
  for (
    const name of ["cookie", "set-cookie", "proxy-authorization", "x-csrftoken", "x-goog-api-key", "x-auth"]
  ) {
    assert.equal(redactHeader(name, SECRET), "[redacted]");
  }
});
