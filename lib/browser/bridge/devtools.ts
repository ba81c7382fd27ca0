// Chrome's debugger in one tab, behind the code that drives noracu's own Chromium.
import { LRUCache } from "lru-cache";
import { Session } from "../chromium/connection.ts";
import { followConsole } from "../chromium/console.ts";
import { followDialogs } from "../chromium/dialogs.ts";
import { Emulation } from "../chromium/emulation.ts";
import { HttpSignIn } from "../chromium/http-sign-in.ts";
import { ChromiumInput } from "../chromium/input.ts";
import { followNetwork } from "../chromium/network.ts";
import type { Emulated } from "../driver.ts";
import { Refused } from "./profile.ts";
import type { OwnedTab } from "./owners.ts";

/** Input that does nothing by itself. */
const PREPARING = /^(mouseMoved|mouseReleased|keyUp|Shift|Control|Alt|Meta)$/;
const MOST_KEPT = 4;

/** The extension joins a tab's frames and workers into one session, and passes on only what the grants allow. */
export class DevTools {
  readonly session: Session;
  readonly input: ChromiumInput;
  readonly signIn: HttpSignIn;
  /** How many presses, keys and turns of the wheel have gone out. */
  inputsSent = 0;
  #emulation: Emulation;
  #lastId = 0;
  /** Bodies that came unasked, by request. */
  #kept = new LRUCache<string, string>({ max: MOST_KEPT });

  constructor(private readonly tab: OwnedTab) {
    const { state, driver } = tab;
    const session = this.session = new Session((...command) => this.#post(...command), {
      targetId: "",
      type: "page",
    });
    this.input = new ChromiumInput(session, true);
    this.signIn = new HttpSignIn(session, () => Promise.resolve(state));
    this.#emulation = new Emulation(session);
    followConsole(session, state);
    followNetwork(session, { state, arrivals: driver.arrivals, tab: session });
    followDialogs(session, state, () => tab.hear({ type: "stayed" }));
    session.on("Page.windowOpen", () => state.hold(driver.untilNewTab()));
    session.on("Page.downloadWillBegin", () => state.reportUnkeptDownload());
    session.on(
      "Inspector.targetCrashed",
      () => state.update({ ending: "crashed", dialog: undefined, isNavigating: false }),
    );
  }

  emulate(emulated: Emulated): Promise<void> {
    return this.#emulation.emulate(
      emulated,
      (scheme) =>
        this.session.send("Emulation.setEmulatedMedia", {
          features: [{ name: "prefers-color-scheme", value: scheme ?? "" }],
        }),
    );
  }

  keepBody(requestId: string, base64: string): void {
    this.#kept.set(requestId, base64);
  }

  #post(method: string, params: { type?: string; key?: string; requestId?: string } = {}): number {
    const { profile, id: tab } = this.tab;
    const id = ++this.#lastId;
    const isInput = /^Input\.(dispatch|insert)/.test(method) &&
      ![params.type, params.key].some((name) => PREPARING.test(name ?? ""));
    const end = (answer: { result?: unknown; error?: Error }) => {
      // One that the extension did not refuse may have arrived.
      if (isInput && !(answer.error instanceof Refused)) this.inputsSent++;
      this.session.receive({ id, ...answer });
    };
    const body = method === "Network.getResponseBody" && this.#kept.get(params.requestId!);
    const answer = body
      ? Promise.resolve({ body, base64Encoded: true })
      : profile.call("devtools", { tab, method, params });
    answer.then(
      (result) => end({ result }),
      (error) => end({ error }),
    );
    return id;
  }
}
