import assert from "node:assert/strict";
import { connect, rigged, serverEnv } from "../support/client.js";

Deno.test("make simulate has the phone", async () => {
  await using server = await connect(rigged("tests/rigs/simulate.js"));
  (await server.ok("phone_tap", { text: "Notes" })).has(/^delivered_verified/, "Shopping list");
});

Deno.test("selftest looks at the phone, sends it nothing and prints none of its text", async () => {
  const { command, args } = rigged("tests/rigs/selftest.js", "phone");
  const home = await Deno.makeTempDir();
  const { code, stdout } = await new Deno.Command(command, { args, env: serverEnv(home) }).output();
  await Deno.remove(home, { recursive: true });
  const report = new TextDecoder().decode(stdout);
  assert.equal(code, 0, report);
  assert.match(report, /^pass.*margin 38 above and 8 beside\npass.*10 labels, 9 of them apps$/m);
  assert.match(report, /"violations":\[\]/);
  assert.doesNotMatch(report, /Note Taker/);
});
