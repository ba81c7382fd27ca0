import * as z from "zod";
import { arg } from "../../core/arguments.ts";

export const TARGET = "element_index selector text".split(" ");

export const targetArgs = {
  element_index: arg.index.optional(),
  selector: arg.phrase.optional(),
  text: arg.phrase.optional(),
};

export const coordinate = z.number().min(0).max(100_000);
export const pointArgs = { x: coordinate.optional(), y: coordinate.optional() };
export const url = z.string().min(1).max(32_000);
