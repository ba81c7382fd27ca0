import { ToolError } from "../../core/errors.ts";

/** The largest PDF or text file that is read, in bytes. */
export const LARGEST_FILE = 50_000_000;

export function requireReadableSize(size: number): void {
  if (size <= LARGEST_FILE) return;
  throw new ToolError(
    "unreadable_file",
    `the file is larger than ${LARGEST_FILE / 1e6} MB, so it is not read.`,
  );
}
