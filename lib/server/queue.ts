/** Gives work on each surface its turn, in the order of asking. */
export class SurfaceQueue {
  #tails = new Map<string, Promise<void>>();

  /** Takes a place in all the queues at once, so that two batches can never wait for each other. */
  async run<T>(surfaces: string[], work: () => Promise<T>): Promise<T> {
    const { promise: done, resolve } = Promise.withResolvers<void>();
    const ahead = surfaces.map((surface) => this.#tails.get(surface));
    for (const surface of surfaces) this.#tails.set(surface, done);
    try {
      await Promise.all(ahead);
      return await work();
    } finally {
      resolve();
    }
  }
}
