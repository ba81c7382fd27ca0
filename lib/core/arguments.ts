import * as z from "zod";
import { MAX_WAIT_MS } from "./deadline.ts";
import { keyProblem } from "./keys.ts";

export const REPLY_CHARS = { least: 200, usual: 8_000, most: 40_000 };

const enteredText = (most: number) =>
  z.string().max(most).refine(
    (text) => !/\[redacted secret-\d+\]/.test(text),
    "holds the mark of a secret, which would be entered in the secret's place. Give its name as secret, or edit around it",
  );

/** Arguments that mean the same in every layer. */
export const arg = {
  index: z.int().min(1),
  /** Something to look for or to match. */
  phrase: z.string().min(1).max(2_000),
  /** Something to enter. */
  text: enteredText(100_000),
  /** The same for an editor, whose value may be a whole source file. */
  longText: enteredText(1_000_000),
  /** The name of a secret, in place of a text. */
  secret: z.string().min(1).max(100),
  key: z.string().min(1).max(60).superRefine((key, context) => {
    const message = keyProblem(key);
    if (message) context.addIssue({ code: "custom", message });
  }),
  direction: z.enum(["up", "down", "left", "right"]),
  button: z.enum(["left", "right", "middle"]),
  count: z.int().min(1).max(3),
  limit: z.int().min(1).max(50),
  timeout: z.int().min(0).max(MAX_WAIT_MS),
};

export const pagingArgs = {
  cursor: z.string().min(1).max(100).optional(),
  max_chars: z.int().min(REPLY_CHARS.least).max(REPLY_CHARS.most).optional(),
};

/** For `Tool.check`. A group such as `"x,y"` counts as one choice and must be complete. */
export function exactlyOne(args: Record<string, unknown>, ...choices: string[]): string | undefined {
  return atMostOne(args, ...choices) ??
    (choices.some((choice) => given(args, choice).length)
      ? undefined
      : `give one of ${choices.join(" or ")}`);
}

export function atMostOne(args: Record<string, unknown>, ...choices: string[]): string | undefined {
  const chosen = choices.filter((choice) => given(args, choice).length);
  if (chosen.length > 1) return `give only one of ${chosen.join(" and ")}`;
  const missing = chosen[0]?.split(",").find((name) => args[name] === undefined);
  return missing && `${missing} is missing: ${chosen[0]} go together`;
}

function given(args: Record<string, unknown>, choice: string): string[] {
  return choice.split(",").filter((name) => args[name] !== undefined);
}

export function nearNeeds(args: { near?: string }, words?: string): string | undefined {
  return args.near !== undefined && words === undefined ? "near goes only with a target by words" : undefined;
}
