// The scene's time. It runs as real time does, and can also skip ahead, so that a pause costs a test nothing.

export class Clock {
  skippedMs = 0;
  #timers = new Set();

  now() {
    return Date.now() + this.skippedMs;
  }

  /** Runs `work` at the first `catchUp` that is `ms` or more from now. Gives a function that cancels it. */
  after(ms, work) {
    const timer = { at: this.now() + ms, work };
    this.#timers.add(timer);
    return () => this.#timers.delete(timer);
  }

  skip(ms) {
    this.skippedMs += ms;
    this.catchUp();
  }

  /** The workers call this before each request, which is the earliest that a server could notice. */
  catchUp() {
    for (const timer of [...this.#timers].sort((a, b) => a.at - b.at)) {
      if (timer.at <= this.now() && this.#timers.delete(timer)) timer.work();
    }
  }
}
