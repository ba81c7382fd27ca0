// The real server, with one tool that fails in ways that no real tool does on demand.
import * as z from "zod";
import { serve } from "../../lib/cli/serve.ts";

const browser = ({ secrets }) => ({
  surface: "browser",
  close: () => Promise.resolve(),
  tools: [{
    name: "browser_fault",
    description: "Fails.",
    schema: z.strictObject({ secret: z.string() }),
    effect: "observe",
    run({ secret }) {
      secrets.add(secret);
      Promise.reject(new Error(`abandoned ${secret}`));
      const cause = new TypeError("inner https://example.test/?token=s3cret\nforged");
      return Promise.reject(new Error(`outer ${secret}`, { cause }));
    },
  }],
});

Deno.exit(await serve({ browser }));
