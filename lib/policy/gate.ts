import { ToolError } from "../core/errors.ts";
import type { Effect } from "../core/tool.ts";
import { explainHomeFault } from "./home.ts";
import type { Settings } from "./settings.ts";

const READ_ONLY_EFFECTS: Effect[] = ["observe", "navigate"];

export function requireAllowed(effect: Effect, settings: Settings): void {
  if (settings.readOnly && !READ_ONLY_EFFECTS.includes(effect)) {
    throw new ToolError(
      "read_only",
      "NORACU_READ_ONLY is set, so noracu only looks and steers its own browser. Ask the person to do this step.",
    );
  }
}

export function requireNotStopped({ stopFile, home }: Settings): void {
  try {
    Deno.lstatSync(stopFile);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return;
    // Any other failure leaves it unknown whether the person said stop.
    const fault = explainHomeFault(error, { home });
    if (fault !== error) throw fault;
  }
  throw new ToolError("stopped", `the person stopped all input. It resumes when they remove ${stopFile}.`);
}
