import { messageOf } from "../../../lib/core/errors.ts";

/** Takes the servers through rounds in turn. noracu, the first, must pass each. A peer may fail one. */
export class Rounds {
  /** `{measure, peer, message}` for each round that a peer failed. */
  failures = [];

  constructor(servers) {
    this.servers = servers;
  }

  /**
   * Resolves to each server's samples. `sample(server, passed)` runs one round, where `passed` counts the rounds
   * since the server's `prepare`. After a failure, `recover` gets the peer ready, and it is prepared again.
   */
  async take(measure, count, { prepare, sample, recover, afterRound }) {
    const samples = new Map(this.servers.map((server) => [server, []]));
    const passed = new Map();
    for (let round = 0; round < count; round++) {
      for (const server of this.servers) {
        try {
          if (!passed.has(server)) {
            await prepare?.(server);
            passed.set(server, 0);
          }
          samples.get(server).push(await sample(server, passed.get(server)));
          passed.set(server, passed.get(server) + 1);
        } catch (error) {
          if (server === this.servers[0]) throw error;
          this.#record(measure, server, error);
          passed.delete(server);
          // If this fails, so does the peer's next round.
          await recover(server).catch(() => {});
        }
      }
      await afterRound?.();
    }
    return samples;
  }

  /** One sentence for the published table. */
  get summary() {
    const groups = Map.groupBy(this.failures, ({ measure, peer }) => `${peer} in "${measure}"`);
    const counts = [...groups].map(([where, failed]) => `${failed.length} of ${where}`);
    return counts.length ? `Failed rounds, which are left out: ${counts.join("; ")}.` : "No round failed.";
  }

  #record(measure, { name }, error) {
    const message = messageOf(error).split("\n")[0];
    this.failures.push({ measure, peer: name, message });
    console.error("%s", `${name} failed a round of "${measure}": ${message}`);
  }
}
