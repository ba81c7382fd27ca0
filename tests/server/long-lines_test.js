import assert from "node:assert/strict";
import * as fc from "fast-check";
import { boundedLines } from "../../lib/server/long-lines.ts";

Deno.test("a line arrives whole up to the limit, and beyond it its id is found wherever it stands", async () => {
  const message = fc.record({
    id: fc.oneof(fc.nat(), fc.string()),
    params: fc.record({
      id: fc.nat(),
      value: fc.jsonValue(),
      text: fc.string({ unit: fc.constantFrom(...'"\\{}]é') }),
    }),
    isIdLast: fc.boolean(),
  });
  const property = fc.asyncProperty(
    fc.array(message, { maxLength: 4 }),
    fc.integer({ min: 1, max: 300 }),
    fc.integer({ min: 20, max: 120 }),
    async (messages, chunkSize, longest) => {
      const lines = messages.map(({ id, params, isIdLast }) =>
        JSON.stringify(isIdLast ? { params, id } : { id, params })
      );
      const encode = (text) => new TextEncoder().encode(text);
      const bytes = encode(lines.map((line) => `${line}\n`).join(""));
      const chunks = [];
      for (let at = 0; at < bytes.length; at += chunkSize) chunks.push(bytes.subarray(at, at + chunkSize));
      assert.deepEqual(
        await Array.fromAsync(
          boundedLines(chunks, longest),
          (line) => line.outline ?? new TextDecoder().decode(line),
        ),
        lines.map((line, at) =>
          encode(line).length > longest ? { id: messages[at].id, params: {} } : `${line}\n`
        ),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
