// The steps of a release that need a Mac and a Developer ID.
import { buildBinary } from "./compile.ts";
import { Refusal, runCommand } from "./command.ts";
import { output } from "./shell.ts";
import { buildSafariApp, type Mac, notarize, sign } from "./signing.ts";

function thisMac(): Mac {
  if (Deno.build.os !== "darwin") throw new Refusal("this step needs a Mac.");
  return { env: Deno.env.toObject(), root: Deno.cwd(), run: output, buildBinary };
}

await runCommand({
  sign: () => sign(thisMac()),
  notarize: () => notarize(thisMac()),
  "safari-app": () => buildSafariApp(thisMac()),
});
