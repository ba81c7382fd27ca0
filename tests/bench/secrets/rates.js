// Measures, on real pages, how many printed secrets are hidden and how much else stays readable. See docs/testing.md.
import { connectBrowser } from "../../support/browser.js";
import { homeWithSecrets } from "../../support/secrets.js";
import { startSite } from "../../support/site.js";
import { HELD_OUT } from "./held-out.js";
import { APPS, PASSWORD } from "./pages.js";

const [apps, names] = Deno.args[0] === "held-out" ? [HELD_OUT, Deno.args.slice(1)] : [APPS, Deno.args];
const chosen = Object.entries(apps).filter(([name]) => !names.length || names.includes(name));
const origins = chosen.flatMap(([, { origin }]) => origin ?? []);
using home = homeWithSecrets(
  origins.length ? `[app]\nsites = ${JSON.stringify(origins)}\nvalue = "${PASSWORD}"` : "",
);
await using site = startSite();
await using noracu = await connectBrowser({ home: home.path, env: { NORACU_ALLOW_EVAL: "1" } });
const totals = [];

/** What a script gives, as character codes, which redaction does not know. */
async function truth(js) {
  const codes =
    `[...JSON.stringify(${js})].map((one) => one.codePointAt(0)).join("~").match(/.{1,3000}/g).join("\\n")`;
  const replies = [await noracu.ok("browser_evaluate", { js: codes })];
  while (replies.at(-1).cursor) {
    replies.push(await noracu.ok("browser_read", { cursor: replies.at(-1).cursor, max_chars: 40_000 }));
  }
  const text = replies.flatMap(({ body }) => body.split("\n").filter((line) => /^[\d~]+$/.test(line))).join(
    "",
  );
  return JSON.parse(text.split("~").map((code) => String.fromCodePoint(code)).join(""));
}

/**
 * `secrets` is a script that gives the page's secrets, or a list of them. Every other word of the page that has 7
 * characters and a digit counts as an identifier, as do the texts in `names`.
 */
async function measure(total, title, { secrets = [], names = [] } = {}) {
  const shown = (await noracu.pages("browser_snapshot", { scope: "page", max_chars: 40_000 })).map((
    { body },
  ) => body).join("\n");
  const hidden = typeof secrets === "string" ? await truth(secrets) : secrets;
  const held = await truth(
    `[...new Set(document.body.innerText.match(/[\\w-]{7,}/g))].filter((word) => /\\d/.test(word))`,
  );
  const onPage = await truth(
    `${
      JSON.stringify(typeof secrets === "string" ? [] : [...secrets, ...names])
    }.filter((one) => !document.body.innerText.includes(one))`,
  );
  if ((typeof secrets === "string" && !hidden[0]) || onPage.length) {
    throw new Error(`${title} does not show what its labels expect: ${onPage}`);
  }
  const leaked = hidden.filter((one) => shown.includes(one));
  const others = [...new Set([...names, ...held])].filter((word) =>
    !hidden.some((one) => one.includes(word) || word.includes(one))
  );
  // A view leaves some text out for other reasons, so only what a mark stands for is counted as lost.
  const marks = shown.match(/.{0,50}\[redacted[^\]]*\]/g) ?? [];
  const lost = marks.length ? others.filter((word) => !shown.includes(word)) : [];
  Object.assign(total, {
    pages: total.pages + 1,
    secrets: total.secrets + hidden.length,
    hidden: total.hidden + hidden.length - leaked.length,
    others: total.others + others.length,
    readable: total.readable + others.length - lost.length,
  });
  if (leaked.length) console.log(`${title}: shown`, leaked);
  if (lost.length) console.log(`${title}: lost`, lost, marks);
}

for (const [name, { origin, visit }] of chosen) {
  const total = { name, pages: 0, secrets: 0, hidden: 0, others: 0, readable: 0 };
  totals.push(total);
  await visit({
    site,
    origin,
    ok: (tool, args) => noracu.ok(`browser_${tool}`, args),
    go: (path) => noracu.ok("browser_navigate", { url: new URL(path, origin).href }),
    measure: (title, labels) => measure(total, `${name} ${title}`, labels),
    truth,
  });
}
console.table(totals);
