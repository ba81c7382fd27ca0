// The tool that writes a page to a file.
import * as z from "zod";
import { arg, atMostOne } from "../../core/arguments.ts";
import { defineTool, type Tool } from "../../core/tool.ts";
import { save, saveSecret } from "../saving/save.ts";
import type { BrowserSession } from "../session.ts";
import { resolveTarget } from "../targets.ts";

export function savingTool(session: BrowserSession): Tool {
  return defineTool({
    name: "browser_save",
    description:
      "Write the whole page or one element to a file and return its path. csv takes a table or grid; secret, the name in a [redacted secret-1].",
    schema: z.strictObject({
      format: z.enum(["pdf", "png", "csv", "markdown", "text", "secret"]),
      element_index: arg.index.optional(),
      selector: arg.phrase.optional(),
      secret: arg.secret.optional(),
      name: z.string().min(1).max(200).optional(),
    }),
    // It writes only where a navigation's download lands.
    effect: ({ format }) => format === "secret" ? "private" : "navigate",
    worstEffect: "navigate",
    check: (args) =>
      (args.format === "secret") === (args.secret !== undefined)
        ? atMostOne(args, "element_index", "selector", "secret")
        : "format secret and secret go together",
    run: ({ format, element_index, selector, secret, name }, call) =>
      format === "secret" ? saveSecret(session.services, secret!, name) : session.run(call, async (page) => {
        const root = element_index || selector
          ? await resolveTarget(page, { element_index, selector })
          : undefined;
        return save(page, { format, root, name }, call);
      }, [element_index]),
  });
}
