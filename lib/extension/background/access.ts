// Safari holds a call about a tab for as long as it asks the person whether the extension may see that site.
import { within } from "../../core/deadline.ts";
import { api } from "../api.ts";
import { Failure } from "./failure.ts";
import { progressOf } from "./progress.ts";
import { BROWSER } from "./tokens.ts";

/** Twice this passes well before the server takes the page for hung. */
const STALLED_MS = 1_000;

/** The work's result, unless Safari is asking. A slow page does not delay `tabs.get`, so that tells the two apart. */
export async function unlessAsking<T>(tab: number, work: Promise<T>): Promise<T> {
  if (BROWSER !== "safari") return work;
  const finished = work.then((value) => ({ value }));
  while (true) {
    const result = await within(finished, STALLED_MS, () => undefined);
    if (result) return result.value;
    await within(Promise.race([api.tabs.get(tab).catch(() => {}), finished]), STALLED_MS, () => {
      // Safari has told nothing of the way there.
      progressOf(tab).frames = new Map();
      throw new Failure("asking");
    });
  }
}
