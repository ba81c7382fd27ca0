import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Secrets } from "../../lib/policy/secrets.ts";
import { Replies } from "../../lib/server/replies.ts";
import { renderLine } from "../../lib/view/render.ts";
import { awkwardText, holds } from "../support/seeded.js";

const same = (text) => text;
/** An index that no backslash, or an even number of them, stands before. */
const LIVE_INDEX = /(?<!\\)(?:\\\\)*\[\d+\]/g;

holds("no text can add an element, a line, a status or a fence", [
  fc.array(awkwardText, { minLength: 5, maxLength: 5 }),
  fc.constantFrom(undefined, "+"),
], ([before, name, value, hint, after], mark) => {
  const line = renderLine(
    { mark, parts: [before, { index: 7, role: "button", name, value, hint }, after] },
    same,
  );
  assert.deepEqual(line.match(LIVE_INDEX), ["[7]"]);
  assert.doesNotMatch(
    line,
    /[\n\r\u2028\u2029\u202a-\u202e\u{e0000}-\u{e007f}]|(?<!\\)<\s*\/?\s*untrusted/iu,
  );
  if (!mark) assert.doesNotMatch(line, /^\s*([-+~] |delivered_|more:)/);
  assert(line.isWellFormed());
}, 3000);

holds("a quoted name ends where its quote does", [awkwardText], (name) => {
  assert.match(
    renderLine({ parts: [{ role: "link", name: `x${name}` }] }, same),
    /^link "(?:[^"\\]|\\.)*"$/su,
  );
});

const word = fc.stringMatching(/^[a-z😀[\]1\\]{1,400}$/u, { size: "+1" });
const passage = fc.array(fc.array(fc.array(word, { minLength: 1, maxLength: 12 }), { maxLength: 12 }), {
  minLength: 1,
  maxLength: 4,
});

holds("pages stay in budget and yield everything exactly once", [
  passage,
  fc.integer({ min: 200, max: 3000 }),
], async (chunks, maxChars) => {
  const linesOf = (chunk) => chunk.map((words) => ({ parts: [words.join(" ")] }));
  const from = (position) => ({
    lines: linesOf(chunks[position]),
    rest: chunks[position + 1] &&
      { about: "more ".repeat(30), pull: () => Promise.resolve(from(position + 1)) },
  });
  const replies = new Replies(new Secrets());
  let { text } = replies.compose(
    { head: ["delivered_verified retry=unsafe"], body: from(0), images: [] },
    maxChars,
  );
  let joined = "";
  while (true) {
    assert(text.length <= maxChars && text.isWellFormed());
    const body = /<untrusted (\w+)>\n([^]*)\n<\/untrusted \1>/.exec(text)?.[2] ?? "";
    assert.equal(body.match(LIVE_INDEX), null);
    joined += body;
    const cursor = /\nmore: cursor=(\w+)$/.exec(text)?.[1];
    if (!cursor) break;
    ({ text } = await replies.follow(cursor, maxChars));
  }
  const whole = chunks.flatMap(linesOf).map((line) => renderLine(line, same)).join("");
  assert.equal(joined.replace(/\s/g, ""), whole.replace(/\s/g, ""));
});

Deno.test("what a cursor reads on is redacted too", async () => {
  const replies = new Replies(new Secrets());
  const rest = { about: "more", pull: () => Promise.resolve({ lines: [{ parts: ["/?token=abc"] }] }) };
  const { text } = replies.compose({ head: [], body: { lines: [], rest }, images: [] }, 500);
  assert.match((await replies.follow(text.split("\n").at(-1), 500)).text, /token=\[redacted\]/);
});
