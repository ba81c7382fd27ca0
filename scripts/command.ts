/** A failure that the person can put right. It is shown without a stack. */
export class Refusal extends Error {}

/** Runs the command that the script's first argument names. */
export async function runCommand(commands: Record<string, (...args: string[]) => Promise<void>>) {
  const [name = "", ...args] = Deno.args;
  try {
    if (!Object.hasOwn(commands, name)) throw new Refusal(`name one of ${Object.keys(commands).join(", ")}.`);
    await commands[name]!(...args);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    console.error("%s", [`${name}: ${error.message}`, error.cause].filter(Boolean).join("\n"));
    Deno.exit(1);
  }
}
