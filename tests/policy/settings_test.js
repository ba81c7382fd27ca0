import assert from "node:assert/strict";
import { homedir } from "node:os";
import * as fc from "fast-check";
import { readSettings, SettingsError } from "../../lib/policy/settings.ts";
import { holds } from "../support/seeded.js";

const WORDS = { 1: true, true: true, yes: true, on: true, 0: false, false: false, no: false, off: false };

holds("a switch is read in any case, and anything else stops start-up", [
  fc.oneof(fc.mixedCase(fc.constantFrom(...Object.keys(WORDS))), fc.string()),
], (value) => {
  const word = value.trim().toLowerCase();
  const read = () => readSettings({ NORACU_READ_ONLY: value }).readOnly;
  if (Object.hasOwn(WORDS, word) || !word) assert.equal(read(), WORDS[word] ?? false);
  else assert.throws(read, SettingsError);
});

Deno.test("the defaults are the safe ones", () => {
  const { allowEval, allowFileUrl, allowCdp, unattended, layers, stopFile } = readSettings({});
  assert.deepEqual([allowEval, allowFileUrl, allowCdp, unattended, layers.includes("phone")], [
    false,
    false,
    "no",
    false,
    false,
  ]);
  assert.equal(stopFile, `${homedir()}/.noracu/stop`);
  assert.equal(readSettings({ NORACU_HOME: "~/elsewhere" }).stopFile, `${homedir()}/elsewhere/stop`);
});

Deno.test("a bad value or name is refused by name", () => {
  const bad = [
    ["NORACU_LAYERS", "browser,fone"],
    ["NORACU_ALLOW_CDP", "all"],
    ["NORACU_USER_IDLE_S", "-1"],
    ["NORACU_ALLOW_HOSTS", ","],
    ["NORACU_DENY_HOSTS", "a.example b.example"],
    ["NORACU_DENY_HOSTS", "a.example/path"],
    ["NORACU_DENY_HOSTS", "a*.example"],
    ["noracu_read_only", "1"],
  ];
  for (const [name, value] of bad) {
    assert.throws(() => readSettings({ [name]: value }), (error) => error.message.startsWith(name));
  }
});
