import { Buffer } from "node:buffer";
import { LRUCache } from "lru-cache";
import type { Cutout } from "./cutout.ts";
import { formatOf } from "./formats.ts";
import type { Box, Gray } from "./raster.ts";
import { type Reading, readingsOf } from "./readings.ts";
import { Thread } from "./thread.ts";
import type { Transcript } from "./transcript.ts";

export { OcrError } from "./formats.ts";
export type { Reading };

/** An image in small, which is enough to see movement and shapes. */
export interface Sketch extends Gray {
  /** The part that is not transparent, in shares of the image. */
  opaque: Box;
}

const MOST_THREADS = 3;
const MOST_REMEMBERED = 5_000;

/** Reads the labels of an interface from a PNG or JPEG. Nothing is loaded until the first image. */
export class ScreenReader {
  #threads: Thread[];
  /** By the label's pixels, so a label that stayed or only moved is not read again. */
  #remembered = new LRUCache<string, Transcript>({ max: MOST_REMEMBERED });
  #latest?: { bytes: Uint8Array; readings: Reading[] };
  #turn: Promise<unknown> = Promise.resolve();

  /** `model` is the path of a `.traineddata` file to use in place of English. */
  constructor(
    private readonly model?: string,
    threads = Math.min(MOST_THREADS, navigator.hardwareConcurrency),
  ) {
    this.#threads = Array.from({ length: threads }, () => new Thread());
  }

  /** In reading order. Throws `OcrError` for an image or a model that cannot be used. */
  read(image: Uint8Array): Promise<Reading[]> {
    // A copy, because posting a view of a larger buffer would send all of it.
    const bytes = new Uint8Array(image);
    const readings = this.#turn.then(() => this.#read(bytes));
    this.#turn = readings.catch(() => {});
    return readings;
  }

  sketch(image: Uint8Array): Promise<Sketch> {
    return this.#threads[0]!.run("sketch", new Uint8Array(image));
  }

  close(): Promise<void> {
    for (const thread of this.#threads) thread.stop();
    return Promise.resolve();
  }

  async #read(bytes: Uint8Array): Promise<Reading[]> {
    if (!this.#latest || Buffer.compare(this.#latest.bytes, bytes)) {
      formatOf(bytes);
      const [located] = await Promise.all([
        this.#threads[0]!.run("locate", { bytes, path: this.model }),
        ...this.#threads.map((thread) => thread.run("load", this.model)),
      ]);
      this.#latest = { bytes, readings: readingsOf(located, await this.#transcribe(located.cutouts)) };
    }
    return structuredClone(this.#latest.readings);
  }

  async #transcribe(cutouts: Cutout[]): Promise<Transcript[]> {
    const known = new Map(cutouts.map(({ key }) => [key, this.#remembered.get(key)]));
    const unread = new Map(cutouts.filter(({ key }) => !known.get(key)).map((one) => [one.key, one]));
    // The threads draw from one list. Two labels in flight on each keep it busy while an answer travels.
    const queue = unread.values();
    await Promise.all([...this.#threads, ...this.#threads].map(async (thread) => {
      for (const cutout of queue) known.set(cutout.key, await thread.run("recognize", cutout));
    }));
    for (const key of unread.keys()) this.#remembered.set(key, known.get(key));
    return cutouts.map(({ key }) => known.get(key)!);
  }
}
