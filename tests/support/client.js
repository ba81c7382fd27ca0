import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
/** The staged app, under the permission set that it ships with. */
export const NORACU = `${ROOT}build/bin/noracu`;

/** A test entry point that injects rigs into the real server, under the same permission set. */
export function rigged(entry, ...args) {
  const flags = ["--quiet", "--no-prompt", "--permission-set", "--config", `${ROOT}deno.json`];
  return { command: Deno.execPath(), args: ["run", ...flags, ROOT + entry, ...args] };
}

/** The environment of a server that shares nothing with the person's own noracu. */
export function serverEnv(home, env = {}) {
  const inherited = Object.entries(Deno.env.toObject())
    .filter(([name]) => !name.startsWith("NORACU_") || name === "NORACU_CHROMIUM");
  return { ...Object.fromEntries(inherited), NORACU_HOME: home, NORACU_HEADLESS: "1", ...env };
}

/** Starts a server and connects a real MCP client to it. Use it with `await using`. */
export async function connect({ command = NORACU, args = [], env, cwd, home } = {}) {
  const ownHome = home ?? await Deno.realPath(await Deno.makeTempDir({ prefix: "noracu-test-" }));
  const transport = new StdioClientTransport({ command, args, cwd, env: serverEnv(ownHome, env) });
  const client = new Client({ name: "noracu-tests", version: "0" });
  await client.connect(transport);

  async function call(name, args = {}, options) {
    const started = performance.now();
    const result = await client.callTool({ name, arguments: args }, undefined, options);
    return new Reply(result, performance.now() - started);
  }
  return {
    client,
    home: ownHome,
    pid: transport.pid,
    call,
    /** Calls a tool that must succeed. */
    async ok(name, args) {
      const reply = await call(name, args);
      assert(!reply.isError, `${name} failed:\n${reply.text}`);
      return reply;
    },
    /** Calls a tool that must fail with `code`. */
    async fails(code, name, args) {
      const reply = await call(name, args);
      assert(
        reply.isError && reply.text.startsWith(`${code}: `),
        `expected ${code} from ${name}:\n${reply.text}`,
      );
      return reply;
    },
    /** Follows cursors to the end, and returns every reply. */
    async pages(name, args = {}) {
      const replies = [await this.ok(name, args)];
      while (replies.at(-1).cursor) {
        replies.push(await this.ok(name, { cursor: replies.at(-1).cursor, max_chars: args.max_chars }));
      }
      return replies;
    },
    async [Symbol.asyncDispose]() {
      await client.close();
      if (!home) await Deno.remove(ownHome, { recursive: true }).catch(() => {});
    },
  };
}

const RANDOM_PARTS = /(<\/?untrusted |cursor=|noracu-test-|(?:127\.0\.0\.1|localhost|\.test):)\w+/g;

/** A reply, read the way a model would read it. */
export class Reply {
  constructor({ content, isError }, ms) {
    this.text = content.filter((part) => part.type === "text").map((part) => part.text).join("\n");
    this.images = content.filter((part) => part.type === "image");
    this.isError = isError === true;
    this.ms = ms;
  }

  get status() {
    return this.text.split("\n", 1)[0];
  }

  get cursor() {
    return /\nmore: cursor=(\w+)$/.exec(this.text)?.[1];
  }

  /** What stands inside the fence. */
  get body() {
    return /<untrusted (\w+)>\n([^]*)\n<\/untrusted \1>/.exec(this.text)?.[2] ?? "";
  }

  /** The index of the element that starts with `label`, such as `button "Save"`, on a line that holds `row`. */
  index(label, row = "") {
    const pattern = new RegExp(String.raw`(?<!\\)\[(\d+)\] ${RegExp.escape(label)}`);
    const line = this.body.split("\n").find((line) =>
      !line.startsWith("- ") && line.includes(row) && pattern.test(line)
    );
    assert(line, `no ${label} ${row && `beside ${row} `}in:\n${this.text}`);
    return Number(pattern.exec(line)[1]);
  }

  /** Asserts that each text or pattern is present. */
  has(...expected) {
    for (const one of expected) assert(holds(this.text, one), `missing ${one} in:\n${this.text}`);
    return this;
  }

  lacks(...unwanted) {
    for (const one of unwanted) {
      // A short word or number may stand in a random tag, cursor or port by chance.
      const text = /^\w{1,6}$/.test(one) ? this.text.replace(RANDOM_PARTS, "$1") : this.text;
      assert(!holds(text, one), `unexpected ${one} in:\n${this.text}`);
    }
    return this;
  }
}

function holds(text, one) {
  return typeof one === "string" ? text.includes(one) : one.test(text);
}
