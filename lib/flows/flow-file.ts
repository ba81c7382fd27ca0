// The file that a recording goes to. It is whole after every write, and what it held before is never lost.
import { attempt } from "../core/attempt.ts";
import { messageOf } from "../core/errors.ts";
import { SettingsError } from "../policy/settings.ts";
import { type FlowStep, formatFlow } from "./format.ts";

export class FlowFile {
  #written = formatFlow([]);

  /** An earlier flow stays in place until there is a step to write, since clients start servers that do nothing. */
  constructor(private readonly path: string) {
    try {
      const entry = attempt(() => Deno.lstatSync(path));
      if (entry && !entry.isFile) throw new Error("it is not a regular file");
      if (!entry?.size) this.write([]);
      else if (!Deno.readTextFileSync(path).includes('"steps"')) {
        throw new Error("it holds something other than a flow");
      }
    } catch (error) {
      throw new SettingsError(`NORACU_RECORD: cannot use ${path}: ${messageOf(error)}`);
    }
  }

  write(steps: FlowStep[]): void {
    const text = formatFlow(steps);
    const draft = `${this.path}.${crypto.randomUUID().slice(0, 8)}.tmp`;
    try {
      Deno.writeTextFileSync(draft, text, { createNew: true, mode: 0o600 });
      this.#keepOthersWork();
      Deno.renameSync(draft, this.path);
    } catch (error) {
      attempt(() => Deno.removeSync(draft));
      throw error;
    }
    this.#written = text;
  }

  /** An earlier recording, or an edit by hand, is copied to the first free name of `flow.1.json`, `flow.2.json`… */
  #keepOthersWork(): void {
    if (
      !attempt(() => Deno.lstatSync(this.path).size) || Deno.readTextFileSync(this.path) === this.#written
    ) return;
    for (let number = 1;; number++) {
      const copy = this.path.replace(/(\.json)?$/, `.${number}$1`);
      if (!attempt(() => Deno.lstatSync(copy))) return Deno.copyFileSync(this.path, copy);
    }
  }
}
