import * as z from "zod";

export const macArg = {
  app: z.string().trim().min(1).max(1_000),
  windowId: z.int().min(1).max(2 ** 32 - 1),
  coordinate: z.number().min(-100_000).max(100_000),
  length: z.number().min(1).max(100_000),
  mechanism: z.enum(["auto", "semantic", "physical"]),
};
