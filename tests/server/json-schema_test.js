import assert from "node:assert/strict";
import * as z from "zod";
import { arg } from "../../lib/core/arguments.ts";
import { jsonSchemaOf } from "../../lib/server/json-schema.ts";

Deno.test("a listed schema says what zod's own conversion says, in the keywords that are kept", () => {
  const shape = {
    ...arg,
    flag: z.boolean().default(false).describe("outer"),
    count: z.int().describe("inner").optional(),
    ratio: z.number().prefault(1),
    trimmed: z.string().transform((text) => text.trim()),
    free: z.record(z.string(), z.unknown()).optional(),
  };
  const schema = z.strictObject({ ...shape, rows: z.array(z.strictObject(shape)).optional() });
  const kept = [
    "type",
    "description",
    "enum",
    "properties",
    "required",
    "items",
    ...Object.keys(schema.shape),
  ];
  const plain = (json) => JSON.parse(JSON.stringify(json, kept));
  assert.deepEqual(plain(jsonSchemaOf(schema)), plain(z.toJSONSchema(schema, { io: "input" })));
});
