import { createRequire } from "node:module";

/** In the o200k encoding. */
export const { countTokens } = createRequire(import.meta.url)("gpt-tokenizer");
