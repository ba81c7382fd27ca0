// A real child process that speaks the wire format, and misbehaves on request.
import process from "node:process";
import { createInterface } from "node:readline";

for await (const line of createInterface({ input: process.stdin })) {
  const { id, op, args } = JSON.parse(line);
  if (args.stderr) Deno.stderr.writeSync(new TextEncoder().encode(args.stderr));
  if (op === "die") process.exit(1);
  if (op === "crash") process.kill(process.pid, "SIGABRT");
  if (op === "hang") await new Promise((resolve) => setTimeout(resolve, 60_000));
  if (op === "chatter") console.log("objc[1]: a framework's own line");
  const error = op === "fail" ? { code: "gone", message: "no such element" } : undefined;
  console.log("%s", JSON.stringify({ id, error, result: { args, line, pid: process.pid } }));
}
