import * as z from "zod";
import { pagingArgs } from "../../core/arguments.ts";
import { textLines } from "../../core/content.ts";
import { defineTool, type Tool } from "../../core/tool.ts";
import { changedError, CONCEALED, REMOTE } from "../../desktop/clipboard.ts";
import type { Mac } from "../mac.ts";
import { JPEG_FOR_MODEL } from "../screenshots.ts";

/** In the order that `auto` prefers. Finder puts a file's name and icon beside it. */
const TYPES = {
  files: ["public.file-url"],
  text: ["public.utf8-plain-text"],
  image: ["public.png", "public.tiff", "public.jpeg"],
  html: ["public.html"],
};

export function clipboardTool({ desktop }: Mac): Tool {
  return defineTool({
    name: "mac_clipboard_read",
    description: "Read the clipboard. Secrets from password managers are withheld.",
    schema: z.strictObject({
      format: z.enum(["auto", "text", "html", "image", "files", "types"]).optional(),
      cursor: pagingArgs.cursor,
    }),
    effect: "private",
    async run({ format = "auto" }) {
      const { changeCount, items } = await desktop.helper("pasteboardTypes", {});
      const types = [...new Set(items.flat())];
      if (types.includes(CONCEALED)) {
        return {
          notes: ["concealed: true. A password manager marked the clipboard secret, so it was not read"],
        };
      }
      const notes = types.includes(REMOTE) ? ["remote: true. It was copied on another device"] : [];
      const [kind, [type] = []] = Object.entries(TYPES)
        .find(([name, wanted]) =>
          (format === "auto" || format === name) && wanted.some((one) => types.includes(one))
        ) ?? [];
      if (!kind) {
        const why = !types.length
          ? ["the clipboard is empty"]
          : format === "types"
          ? []
          : ["the clipboard holds only these types"];
        return { notes: [...notes, ...why], content: { lines: types.map((one) => ({ parts: [one] })) } };
      }
      const wanted = kind === "image" ? { image: JPEG_FOR_MODEL } : { type };
      const { changed, texts, image } = await desktop.helper("pasteboardRead", {
        guarded: { changeCount, forbidden: [CONCEALED] },
        ...wanted,
      });
      if (changed) throw changedError();
      return {
        notes: [...notes, image ? `image, ${image.width}x${image.height} px` : kind],
        content: { lines: texts.flatMap(textLines) },
        image: image && { base64: image.base64, mimeType: "image/jpeg" },
      };
    },
  });
}
