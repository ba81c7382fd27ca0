import { BadFlow, readFlow } from "../flows/format.ts";
import { parseParameters } from "../flows/parameters.ts";
import { prepare } from "../flows/prepare.ts";
import { replay } from "../flows/replay.ts";
import { type LayerFactories, withDispatcher } from "./layers.ts";
import { printImages } from "./run-calls.ts";
import { UsageError } from "./usage.ts";

export async function run([path, ...words]: string[], overrides?: LayerFactories): Promise<number> {
  if (!path) throw new UsageError("write noracu run <flow.json> [name=value]…");
  const print = (text: string) => console.log("%s", text);
  try {
    const steps = readFlow(path);
    const values = parseParameters(words);
    return await withDispatcher(
      async (dispatcher, settings) => {
        for await (
          const { text, images, isError } of replay(prepare(steps, values, dispatcher), dispatcher)
        ) {
          print(text);
          if (!await printImages(images, { settings, print }) || isError) return 1;
        }
        print(`done: ${steps.length} ${steps.length === 1 ? "step" : "steps"}`);
        return 0;
      },
      overrides,
      // The setting may still name the very file that is being replayed.
      { mayRecord: false },
    );
  } catch (error) {
    throw error instanceof BadFlow ? new UsageError(`${path}: ${error.message}. No step was run.`) : error;
  }
}
