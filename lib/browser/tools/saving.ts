// The tool that writes a page to a file.
import * as z from "zod";
import { arg, atMostOne } from "../../core/arguments.ts";
import { defineTool, type Tool } from "../../core/tool.ts";
import { save } from "../saving/save.ts";
import type { BrowserSession } from "../session.ts";
import { resolveTarget } from "../targets.ts";

export function savingTool(session: BrowserSession): Tool {
  return defineTool({
    name: "browser_save",
    description:
      "Write the whole page or one element to a file and return its path. csv takes a table or grid.",
    schema: z.strictObject({
      format: z.enum(["pdf", "png", "csv", "markdown", "text"]),
      element_index: arg.index.optional(),
      selector: arg.phrase.optional(),
      name: z.string().min(1).max(200).optional(),
    }),
    // It writes only where a navigation's download lands.
    effect: "navigate",
    check: (args) => atMostOne(args, "element_index", "selector"),
    run: ({ format, element_index, selector, name }, call) =>
      session.run(call, async (page) => {
        const root = element_index || selector
          ? await resolveTarget(page, { element_index, selector })
          : undefined;
        return save(page, { format, root, name }, call);
      }, [element_index]),
  });
}
