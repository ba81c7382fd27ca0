// Drives a local page through the real server with a real MCP client, and prints the exchange.
import { Client } from "@modelcontextprotocol/sdk/client";
// @ts-types="@modelcontextprotocol/sdk/client/stdio"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const page = Deno.readTextFileSync(new URL("demo.html", import.meta.url));
const site = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
  if (request.method === "GET") return new Response(page, { headers: { "content-type": "text/html" } });
  await new Promise((resolve) => setTimeout(resolve, 800));
  return new Response();
});
const home = await Deno.makeTempDir();
const client = new Client({ name: "demo", version: "0" });
const env = { ...Deno.env.toObject(), NORACU_HOME: home, NORACU_LAYERS: "browser" };
await client.connect(new StdioClientTransport({ command: "build/bin/noracu", env }));

async function call(
  remark: string,
  name: string,
  args: Record<string, unknown>,
  expected: string,
): Promise<string> {
  const { content } = await client.callTool({ name, arguments: args });
  const { text } = (content as { text: string }[])[0]!;
  console.log("%s", `# ${remark}\n> ${name} ${JSON.stringify(args)}\n${text}\n`);
  if (!text.includes(expected)) throw new Error(`the reply should have held ${expected}`);
  return text;
}

try {
  const view = await call("Open a page", "browser_navigate", {
    url: `127.0.0.1:${site.addr.port}/?token=s3cret`,
  }, "Invoice 7");
  const indexOf = (label: RegExp) => ({ element_index: Number(label.exec(view)![1]) });
  const deleteSeven = indexOf(/Invoice 7.*\[(\d+)\] button/);
  await call(
    "The answer comes after an 800 ms request, and is in the click's own reply",
    "browser_click",
    deleteSeven,
    "Invoice 7 deleted",
  );
  await call(
    "The list reused that button for Invoice 8, so the old index is refused",
    "browser_click",
    deleteSeven,
    "element_no_longer_valid",
  );
  await call("A click that does nothing says so, though the clock is ticking", "browser_click", {
    text: "Help",
  }, "delivered_unverified");
  await call("A fill is read back, and a secret is not repeated", "browser_fill", {
    ...indexOf(/\[(\d+)\] textbox/),
    value: "correct horse",
  }, "[redacted]");
} finally {
  await client.close();
  await site.shutdown();
  await Deno.remove(home, { recursive: true });
}
