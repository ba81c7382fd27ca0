// Runs the examples of the guides, as they stand in the Markdown, and compares the replies with those printed there.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { capture, noracu, scratchFolder } from "../cli/command.js";
import { phoneTest } from "../rigs/phone/session.js";
import { macTest } from "../rigs/session.js";
import { CLOSED_BROWSER, connectBrowser } from "../support/browser.js";
import { ROOT, serverEnv } from "../support/client.js";
import { installedHome, startOwnBrowser } from "../support/own-browser.js";
import { startSite } from "../support/site.js";

const PRINTED_HOST = "127.0.0.1:8000";

/** The page's code blocks in that language, with the test site's address in place of the printed one. */
function blocksOf(page, language, site) {
  const text = Deno.readTextFileSync(ROOT + page).replaceAll(PRINTED_HOST, `127.0.0.1:${site?.port}`);
  return [...text.matchAll(/^```(\w*)\n([^]*?)^```$/gm)].filter(([, found]) => found === language)
    .map(([, , block]) => block);
}

/** Each line that starts with the prompt, and the output under it. */
function examplesIn(blocks, prompt) {
  const examples = blocks.filter((block) => block.startsWith(prompt))
    .flatMap((block) => `\n${block}`.split(`\n${prompt}`).slice(1))
    .map((example) => example.split("\n")).map(([input, ...output]) => ({
      input,
      output: output.join("\n"),
    }));
  assert(examples.length, `no example starts with ${prompt}`);
  return examples;
}

/** `…` stands for anything. Fence tags are random, and an index that matters is used by a later call. */
function assertShows(actual, { input, output }) {
  const [got, wanted] = [actual, output].map((text) =>
    text.trim().replace(/untrusted \w+>/g, "untrusted>").replace(/\[\d+\]/g, "[N]")
  );
  const pattern = new RegExp(`^${wanted.split(/\n?…\n?/).map(RegExp.escape).join("[^]*")}$`);
  assert(pattern.test(got), `${input}\ngave:\n${actual}\nbut the page shows:\n${output}`);
}

/** Sends each `> tool {arguments}`. `afterEach` gets the reply. */
async function runCalls(page, server, site, afterEach) {
  for (const example of examplesIn(blocksOf(page, "text", site), "> ")) {
    const [, tool, args = "{}"] = /^(\w+)(?: (.+))?$/.exec(example.input);
    const { text } = await server.call(tool, JSON.parse(args));
    assertShows(text, example);
    await afterEach?.(text);
  }
}

/** Runs each `$ command` in one scratch folder, whose path it gives to `afterwards`. */
async function runCommands(page, site, afterwards) {
  using scratch = scratchFolder();
  const home = `${scratch.path}/.noracu`;
  const PATH = `${ROOT}build/bin:${Deno.env.get("PATH")}`;
  const options = { cwd: scratch.path, clearEnv: true, env: serverEnv(home, { ...CLOSED_BROWSER, PATH }) };
  try {
    for (const example of examplesIn(blocksOf(page, "console", site), "$ ")) {
      const { code, stdout, stderr } = await capture("sh", ["-c", example.input], options);
      assert.equal(code, 0, `${example.input}\n${stdout}${stderr}`);
      assertShows(stdout, example);
    }
    await afterwards?.(scratch.path);
  } finally {
    await noracu(["session", "stop", "work"], { home });
  }
}

function practiceSite() {
  const site = startSite();
  site.route("/", Deno.readTextFileSync(`${ROOT}docs/practice/index.html`));
  site.folder("/", `${ROOT}docs/practice/`);
  return site;
}

Deno.test("README.md", async () => {
  await using site = startSite();
  site.route("/", Deno.readTextFileSync(`${ROOT}scripts/demo.html`));
  site.route("/delete", () => fetch(site.url("/slow?ms=800")));
  await using server = await connectBrowser();
  await runCalls("README.md", server, site);
});

for (const page of ["docs/first-job.md", "docs/text.md", "docs/files.md"]) {
  Deno.test(page, async () => {
    await using site = practiceSite();
    await using server = await connectBrowser();
    // The later pages go on from the open practice page.
    if (page !== "docs/first-job.md") await server.ok("browser_navigate", { url: site.url("/") });
    await runCalls(page, server, site);
  });
}

Deno.test("docs/secrets.md", async () => {
  await using site = practiceSite();
  using scratch = scratchFolder();
  const [secrets] = blocksOf("docs/secrets.md", "toml", site);
  writeFileSync(`${scratch.path}/secrets.toml`, secrets, { mode: 0o600 });
  await using server = await connectBrowser({ home: scratch.path });
  await runCalls("docs/secrets.md", server, site);
});

Deno.test("docs/own-browser.md", async () => {
  await using site = practiceSite();
  await using home = await installedHome();
  await using person = await startOwnBrowser(home);
  await using server = await home.serve();
  await runCalls("docs/own-browser.md", server, site, async (reply) => {
    if (!reply.startsWith("site_not_granted")) return;
    await person.press(`Allow ${site.url("")}`);
    await person.popup.getByRole("button", { name: /^Revoke/ }).waitFor();
  });
});

Deno.test("docs/shell.md", async () => {
  await using site = practiceSite();
  await runCommands("docs/shell.md", site);
});

Deno.test("docs/flows.md", async () => {
  await using site = practiceSite();
  await runCommands("docs/flows.md", site, (folder) => {
    const [printed] = blocksOf("docs/flows.md", "json", site);
    assert.deepEqual(JSON.parse(Deno.readTextFileSync(`${folder}/pay-any.json`)), JSON.parse(printed));
  });
});

macTest("docs/mac.md", (mac) => runCalls("docs/mac.md", mac));

phoneTest("docs/iphone.md", (server) => runCalls("docs/iphone.md", server));
