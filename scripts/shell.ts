/** Runs a program with its output shown, and throws if it fails. */
export async function run(program: string, args: string[], options: Deno.CommandOptions = {}): Promise<void> {
  const { success, code } = await new Deno.Command(program, { args, stdin: "null", ...options }).spawn()
    .status;
  if (!success) throw new Error(`${program} ${args[0]} exited with ${code}`);
}

export function deno(args: string[], options?: Deno.CommandOptions): Promise<void> {
  return run(Deno.execPath(), args, options);
}

/** Runs a program and returns what it printed. Throws if it fails. */
export async function output(program: string, args: string[]): Promise<string> {
  const { success, code, stdout } = await new Deno.Command(program, { args, stderr: "inherit" }).output();
  const text = new TextDecoder().decode(stdout);
  if (!success) throw new Error(`${program} ${args[0]} exited with ${code}\n${text}`);
  return text;
}
