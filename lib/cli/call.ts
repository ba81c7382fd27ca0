import type { ToolCall } from "./run-calls.ts";
import { UsageError } from "./usage.ts";

/** A command that joins a session loads no tool, so that it starts fast. */
export async function call(words: string[]): Promise<number> {
  const { session, rest } = takeSession(words);
  const calls = parseCalls(rest);
  if (session !== undefined) return (await import("./session/client.ts")).callInSession(session, calls);
  const [{ withDispatcher }, { runCalls }] = await Promise.all([
    import("./layers.ts"),
    import("./run-calls.ts"),
  ]);
  const print = (text: string) => console.log("%s", text);
  return withDispatcher((dispatcher, settings) => runCalls(calls, { dispatcher, settings, print }));
}

function takeSession(words: string[]): { session?: string; rest: string[] } {
  const rest = words.flatMap((word) => word.startsWith("--session=") ? word.split(/=(.*)/s, 2) : word);
  const at = rest.indexOf("--session");
  return { session: at < 0 ? undefined : rest.splice(at, 2)[1] ?? "", rest };
}

function parseCalls(words: string[]): ToolCall[] {
  const calls: ToolCall[] = [];
  for (const word of words) {
    const last = calls.at(-1);
    if (/^[a-z][\w-]*$/i.test(word)) calls.push({ tool: word });
    else if (word.startsWith("-")) throw new UsageError("the only option of call is one --session <name>");
    else if (!last || "args" in last) {
      throw new UsageError("each JSON object must follow the name of its tool");
    } else {
      try {
        last.args = JSON.parse(word);
      } catch {
        throw new UsageError(
          `the arguments of ${last.tool} are not JSON; write them like '{"url":"example.com"}'`,
        );
      }
    }
  }
  if (!calls.length) throw new UsageError("write noracu call [--session <name>] <tool> [json]…");
  return calls;
}
