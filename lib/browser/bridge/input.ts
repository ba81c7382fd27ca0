import { NotSent } from "../../core/errors.ts";
import type { Chord } from "../../core/keys.ts";
import type { Point, Press } from "../../page/protocol.ts";
import type { Input } from "../driver.ts";
import { requireCarriable } from "./files.ts";
import type { BridgeFrame } from "./frames.ts";
import { NO_DEBUGGER, Refused } from "./profile.ts";
import { SyntheticInput } from "./synthetic-input.ts";
import type { OwnedTab } from "./owners.ts";

const AFTER_SCRIPT =
  "browser_evaluate has run in this tab, and it holds a frame that is not granted. A new tab has real input";

/** Real input where the tab has Chrome's debugger, and synthetic input where it has not. */
export class BridgeInput implements Input {
  readonly requireCarriable = requireCarriable;
  /** Set while the input is synthetic. */
  doubt?: string;
  #synthetic: SyntheticInput;
  /** The debugger that the action began with. The page guards real input only if it was told to expect it. */
  #devtools: OwnedTab["devtools"];
  /** Why the input last was synthetic in Chrome. */
  #why?: string;

  constructor(private readonly tab: OwnedTab, main: BridgeFrame) {
    this.#synthetic = new SyntheticInput(main);
  }

  aim(frame: BridgeFrame): void {
    this.#synthetic.aim(frame);
    this.#devtools = frame.devtoolsWhenAsked;
  }

  click(point: Point, press: Press, drift?: () => Promise<Point>): Promise<void> {
    return this.#send((input) => input.click(point, press, drift));
  }

  move(point: Point): Promise<void> {
    return this.#send((input) => input.move(point));
  }

  drag(from: Point, lead: Point, destination: () => Promise<Point>): Promise<void> {
    return this.#send((input) => input.drag(from, lead, destination));
  }

  wheel(point: Point, delta: Point, times: number): Promise<void> {
    return this.#send((input) => input.wheel(point, delta, times));
  }

  press(chord: Chord): Promise<void> {
    return this.#send((input) => input.press(chord));
  }

  /** A password manager's frame ends the debugger, often between two keys. */
  async type(text: string): Promise<void> {
    const pieces = this.#devtools ? [...text] : [text];
    for (const [place, piece] of pieces.entries()) {
      await this.#send((input) => input.type(piece), place > 0);
    }
  }

  insert(text: string): Promise<void> {
    return this.#send((input) => input.insert(text));
  }

  /** The debugger would need the files' paths, and the extension names no file to the browser. */
  dropFiles(point: Point, paths: string[], isAccepted: () => Promise<boolean>): Promise<boolean> {
    return this.#synthetic.dropFiles(point, paths, isAccepted);
  }

  async #send(gesture: (input: Input) => Promise<void>, isContinued = false): Promise<void> {
    const { tab } = this;
    const devtools = this.#devtools;
    let why = tab.profile.greeting.canDebug ? NO_DEBUGGER : undefined;
    if (devtools && devtools === tab.devtools) {
      const { inputsSent } = devtools;
      try {
        this.doubt = undefined;
        await gesture(devtools.input);
        return this.#why = undefined;
      } catch (error) {
        if (!(error instanceof Refused) || devtools.inputsSent > inputsSent) throw error;
        if (error.kind === "no_real_input") why = AFTER_SCRIPT;
        else if (error.kind !== "no_debugger") {
          throw isContinued ? error : new NotSent(error.code, error.message);
        }
      }
    }
    if (why && why !== this.#why) tab.state.remarks.add(`input is synthetic for now: ${why}`);
    this.#why = why;
    this.doubt = `input here is synthetic; if the page insists on real input, ${tab.driver.realInput}`;
    await gesture(this.#synthetic);
  }
}
