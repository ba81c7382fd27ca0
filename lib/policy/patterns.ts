import { ToolError } from "../core/errors.ts";

export const MAX_PATTERN_LENGTH = 200;

/** Compiles a regular expression for an engine that runs in linear time, so that none can hang the server. */
export async function compilePattern(pattern: string): Promise<(text: string) => boolean> {
  const { RE2JS } = await import("re2js");
  try {
    const compiled = RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE);
    return (text) => compiled.matcher(text).find();
  } catch (cause) {
    throw new ToolError(
      "invalid_arguments",
      "pattern is not a valid RE2 expression. Escape special characters; look-around and back-references are not supported.",
      { cause },
    );
  }
}
