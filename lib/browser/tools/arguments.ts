import * as z from "zod";
import { arg, exactlyOne, nearNeeds } from "../../core/arguments.ts";
import type { Target } from "../targets.ts";

export const fieldArgs = {
  element_index: arg.index.optional(),
  selector: arg.phrase.optional(),
  label: arg.phrase.optional(),
  near: arg.phrase.optional(),
};

export const targetArgs = { ...fieldArgs, text: arg.phrase.optional() };

/** For `Tool.check`: one way to name a field, or one of `others`. */
export function oneField(args: Target & Record<string, unknown>, ...others: string[]): string | undefined {
  return exactlyOne(args, "element_index", "selector", "label", ...others) ??
    nearNeeds(args, args.text ?? args.label ?? args.selector);
}

export const coordinate = z.number().min(0).max(100_000);
export const pointArgs = { x: coordinate.optional(), y: coordinate.optional() };
export const url = z.string().min(1).max(32_000);
