import { pathToFileURL } from "node:url";
import { assetPath } from "../core/assets.ts";
import { OcrError } from "./formats.ts";
import type { Answer, Jobs } from "./worker.ts";

/** One OCR worker. It starts on first use, and anew after a fault, which may have left its memory unsound. */
export class Thread {
  #worker?: Worker;
  #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = 0;

  run<Job extends keyof Jobs>(job: Job, input: Parameters<Jobs[Job]>[0]): ReturnType<Jobs[Job]> {
    const answer = Promise.withResolvers();
    this.#waiting.set(++this.#lastId, answer);
    (this.#worker ??= this.#start()).postMessage({ id: this.#lastId, job, input });
    return answer.promise as ReturnType<Jobs[Job]>;
  }

  stop(reason = new Error("the reader was closed")): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#waiting.values()) reject(reason);
    this.#waiting.clear();
  }

  #start(): Worker {
    const worker = new Worker(pathToFileURL(assetPath("ocr/worker.js")), { type: "module" });
    worker.onmessage = ({ data: { id, result, failure } }: MessageEvent<Answer>) => {
      if (failure && !failure.expected) return this.stop(new Error(failure.message));
      if (failure) this.#waiting.get(id)?.reject(new OcrError(failure.message));
      else this.#waiting.get(id)?.resolve(result);
      this.#waiting.delete(id);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      this.stop(new Error(event.message));
    };
    return worker;
  }
}
