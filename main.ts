import { HELP, UsageError } from "./lib/cli/usage.ts";
import { ToolError } from "./lib/core/errors.ts";
import { VERSION } from "./lib/core/version.ts";
import { SettingsError } from "./lib/policy/settings.ts";

/** Each command is loaded only when it runs, and resolves to the exit code. */
async function run([command, ...rest]: string[]): Promise<number> {
  switch (rest.includes("--help") || rest.includes("-h") ? "help" : command) {
    case undefined:
      return (await import("./lib/cli/serve.ts")).serve();
    case "doctor":
      return (await import("./lib/cli/doctor.ts")).doctor(rest);
    case "config":
      return (await import("./lib/cli/config.ts")).config(rest);
    case "call":
      return (await import("./lib/cli/call.ts")).call(rest);
    case "run":
      return (await import("./lib/cli/run.ts")).run(rest);
    case "session":
      return (await import("./lib/cli/session.ts")).session(rest);
    case "sign-in":
      return (await import("./lib/cli/sign-in.ts")).signIn(rest);
    case "skill":
      return (await import("./lib/cli/skill.ts")).skill(rest);
    case "extension":
      return (await import("./lib/cli/extension.ts")).extension(rest);
    case "ocr":
      return (await import("./lib/cli/ocr.ts")).ocr(rest);
    case "selftest":
      return (await import("./lib/cli/selftest.ts")).selftest(rest);
    case "--help":
    case "-h":
    case "help":
      console.log(HELP);
      return 0;
    case "--version":
    case "-v":
      console.log(`noracu ${VERSION}`);
      return 0;
    default:
      throw new UsageError(`there is no command ${JSON.stringify(command)}; see noracu --help`);
  }
}

try {
  Deno.exit(await run(Deno.args));
} catch (error) {
  if (error instanceof ToolError) {
    console.error("noracu: %s: %s", error.code, error.message);
    Deno.exit(1);
  }
  if (!(error instanceof UsageError || error instanceof SettingsError)) throw error;
  console.error("noracu: %s", error.message);
  Deno.exit(2);
}
