// Each server behind one set of verbs, using the cheapest calls that it offers short of running code.
import assert from "node:assert/strict";
import { rm } from "node:fs/promises";
import { CLOSED_BROWSER } from "../../support/browser.js";
import { connect, ROOT } from "../../support/client.js";

const PEERS = `${ROOT}tests/bench/peers/node_modules/`;
const CHROMIUM = CLOSED_BROWSER.NORACU_CHROMIUM;
const PEER_ENV = {
  ...CLOSED_BROWSER,
  TEST_CHROMIUM_SWITCHES: "--no-sandbox --disable-background-networking --disable-component-update",
  CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1",
  AGENT_BROWSER_NO_VERSION_CHECK: "1",
  AGENT_BROWSER_EXECUTABLE_PATH: CHROMIUM,
};

/** A running server. `replies` collects what it says, for counting calls and tokens. */
class Server {
  replies = [];
  isNode = false;

  async start() {
    this.folder = await Deno.makeTempDir();
    const started = performance.now();
    this.connection = await connect({ env: PEER_ENV, cwd: this.folder, ...this.launch() });
    return performance.now() - started;
  }

  async call(tool, args) {
    const reply = await this.connection.call(tool, args, { timeout: 120_000 });
    assert(!reply.isError, `${this.name} ${tool}: ${reply.text.slice(0, 400)}`);
    this.replies.push(reply);
    return reply.text;
  }

  /** Looks until `expected` shows, unless the action's own reply has it. */
  async see(expected, reply = "", look = () => this.whole()) {
    for (let text = reply, looks = 0; !text.includes(expected); text = await look()) {
      assert(looks++ < 40, `${this.name} never showed ${expected}`);
    }
  }

  async clickAndSee(ref, expected) {
    await this.click(ref);
    await this.see(expected);
  }

  /** For servers whose answer to an action is a whole view again. */
  whole() {
    return this.look();
  }

  /** Also after a start that failed. */
  async stop() {
    await this.connection?.[Symbol.asyncDispose]();
    this.connection = undefined;
    if (this.folder) await rm(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** The reference on the first line with `label`, at or after the line with `row`. */
function refIn(text, pattern, label, row = "") {
  const line = text.slice(text.lastIndexOf("\n", text.indexOf(row)) + 1).split("\n").find((line) =>
    line.includes(label)
  );
  return pattern.exec(line ?? "")?.[1] ?? assert.fail(`no ${label} in ${text.slice(0, 600)}`);
}

class Noracu extends Server {
  name = "noracu";
  launch = () => ({ env: CLOSED_BROWSER });
  visit = (url) => this.call("browser_navigate", { url });
  firstView = this.visit;
  look = () => this.call("browser_snapshot");
  ref = (text, label, row) =>
    refIn(text, new RegExp(String.raw`\[(\d+)\] ${RegExp.escape(label)}`), label, row);
  find = (text) => this.call("browser_find", { text });
  screenshot = () => this.call("browser_screenshot");
  click = (ref) => this.call("browser_click", { element_index: ref });

  async whole() {
    let text = await this.call("browser_snapshot", { scope: "page", max_chars: 40_000 });
    for (let cursor; (cursor = this.replies.at(-1).cursor);) {
      text += `\n${await this.call("browser_snapshot", { cursor, max_chars: 40_000 })}`;
    }
    return text;
  }

  async clickAndSee(ref, expected) {
    assert((await this.click(ref)).includes(expected), this.replies.at(-1).text);
  }

  async fillVerified(pairs) {
    assert.match(
      await this.call("browser_fill", {
        fields: pairs.map(([ref, value]) => ({ element_index: ref, value })),
      }),
      /^delivered_verified/,
    );
  }
}

class PlaywrightMcp extends Server {
  isNode = true;

  constructor(name, ...flags) {
    super();
    this.name = name;
    this.launch = () => ({
      command: "node",
      args: [
        `${PEERS}@playwright/mcp/cli.js`,
        "--headless",
        "--isolated",
        "--no-sandbox",
        "--executable-path",
        CHROMIUM,
        ...flags,
      ],
    });
  }

  visit = (url) => this.call("browser_navigate", { url });
  firstView = async (url) => (await this.visit(url), this.look());
  look = () => this.call("browser_snapshot");
  ref = (text, label, row) => refIn(text, /\[ref=(\w+)\]/, label, row);
  find = (text) => this.call("browser_find", { text });
  screenshot = () => this.call("browser_take_screenshot", { scale: "css", type: "jpeg" });
  click = (target) => this.call("browser_click", { target });
  enter = (target, text) => this.call("browser_type", { target, text, submit: true });
  fill = (pairs) =>
    this.call("browser_fill_form", {
      fields: pairs.map(([target, value]) => ({ target, name: "field", type: "textbox", value })),
    });

  async fillVerified(pairs) {
    await this.fill(pairs);
    await this.see(pairs.at(-1)[1]);
  }
}

class ChromeDevToolsMcp extends Server {
  name = "chrome-devtools-mcp";
  isNode = true;
  launch = () => ({
    command: "node",
    args: [
      `${PEERS}chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js`,
      "--headless",
      "--isolated",
      "--executablePath",
      CHROMIUM,
      "--no-usage-statistics",
      "--no-performance-crux",
    ],
  });
  onPage = (tool, args) => this.call(tool, { pageId: 1, ...args });
  visit = (url) => this.onPage("navigate_page", { url });
  firstView = async (url) => (await this.visit(url), this.look());
  look = () => this.onPage("take_snapshot");
  ref = (text, label, row) => refIn(text.slice(text.indexOf("uid=")), /uid=(\w+)/, label, row);
  find = this.look;
  screenshot = () => this.onPage("take_screenshot", { format: "jpeg" });
  click = (uid, includeSnapshot = true) => this.onPage("click", { uid, includeSnapshot });
  fill = (pairs, includeSnapshot = false) =>
    this.onPage("fill_form", { elements: pairs.map(([uid, value]) => ({ uid, value })), includeSnapshot });

  async clickAndSee(ref, expected) {
    await this.see(expected, await this.click(ref));
  }

  async fillVerified(pairs) {
    await this.see(pairs.at(-1)[1], await this.fill(pairs, true));
  }
}

class AgentBrowser extends Server {
  name = "agent-browser";
  launch() {
    const arch = Deno.build.arch === "aarch64" ? "arm64" : "x64";
    const command = `${PEERS}agent-browser/bin/agent-browser-${Deno.build.os}-${arch}`;
    Deno.chmodSync(command, 0o755);
    return { command, args: ["mcp"], env: { ...PEER_ENV, HOME: this.folder } };
  }
  use = (tool, args) => this.call(`agent_browser_${tool}`, args);
  visit = (url) => this.use("open", { url });
  firstView = async (url) => (await this.visit(url), this.look());
  look = () => this.use("snapshot");
  whole = () => this.use("snapshot", { interactive: false });
  ref = (text, label, row) => `@${refIn(text, /ref=(\w+)/, label, row)}`;
  find = (filter) => this.use("read", { filter });
  screenshot = () => this.use("screenshot", { format: "jpeg" });
  click = (selector) => this.use("click", { selector });

  async fill(pairs) {
    for (const [selector, text] of pairs) await this.use("fill", { selector, text });
  }

  async enter(selector, text) {
    await this.fill([[selector, text]]);
    await this.use("press", { key: "Enter" });
  }

  async fillVerified(pairs) {
    await this.fill(pairs);
    await this.see(pairs.at(-1)[1], "", this.look);
  }

  /** Its daemon outlives the client. */
  async stop() {
    await this.connection?.call("agent_browser_close").catch(() => {});
    await super.stop();
  }
}

/** noracu comes first. PEERS=a,b narrows the others to those whose names hold a or b. */
export function createServers() {
  const peers = [
    new PlaywrightMcp("playwright-mcp"),
    new PlaywrightMcp("playwright-mcp, no settling", "--timeout-settle", "0"),
    new ChromeDevToolsMcp(),
    new AgentBrowser(),
  ];
  const wanted = Deno.env.get("PEERS");
  return [
    new Noracu(),
    ...peers.filter(({ name }) => !wanted || wanted.split(",").some((part) => name.includes(part))),
  ];
}
