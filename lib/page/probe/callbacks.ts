// Follows what the browser calls back later: the ends of animations, observers, loads and scheduled tasks.
import {
  AMBIENT,
  type Cause,
  enter,
  enterAction,
  inherit,
  isActing,
  isCertain,
  unknownCause,
} from "./causes.ts";
import { on, signal, SIGNALS } from "./signals.ts";
import { onConstruct, wrap, wrapAll } from "./wrap.ts";

/** These belong to the action if it changed their target. */
const ENDINGS = "transitionend animationend toggle close load error play playing pause seeked".split(" ");
/** The agent knows whether the action scrolled, or stepped through the history. */
const MOVES = ["scroll", "scrollend", "popstate", "hashchange"];
const RECURRING =
  "animationstart animationiteration timeupdate ended storage resize visibilitychange online offline".split(
    " ",
  );

export function traceCallbacks(): void {
  for (const name of [...ENDINGS, ...MOVES]) {
    // A load does not pass through the window.
    on(/^(load|error)$/.test(name) ? document : globalThis, name, (event) => {
      if (!isActing() || !event.isTrusted) return;
      const question = ENDINGS.includes(name)
        ? SIGNALS.isTouched
        : name.startsWith("scroll")
        ? SIGNALS.isScrolled
        : SIGNALS.isTraversed;
      signal(question, ENDINGS.includes(name) ? event.target! : globalThis) ? enterAction() : enter(AMBIENT);
    });
  }
  for (const name of RECURRING) {
    on(globalThis, name, (event) => isActing() && event.isTrusted && enter(AMBIENT));
  }

  // A file input that a script opens need not be in the document, and then its events do not reach the window.
  wrapAll({ HTMLElement: "click", HTMLInputElement: "showPicker" }, (proceed, _, input) => {
    if (input.type === "file" && !input.isConnected) on(input, "input", enterAction);
    return proceed();
  });
  wrap(Element.prototype, "animate", (proceed) => {
    const [animation, cause]: [Animation, Cause] = [proceed(), inherit()];
    on(animation, "finish", () => enter(cause));
    animation.finished.then(() => enter(cause), () => {});
    return animation;
  });
  wrapAll(
    { Document: "startViewTransition", Scheduler: "postTask", HTMLCanvasElement: "toBlob" },
    (proceed, args) => {
      const cause = inherit();
      args[0] = preceded(args[0], () => enter(cause));
      return proceed();
    },
  );
  for (const name of ["IntersectionObserver", "ResizeObserver"]) traceObserver(name);
}

/** An observer's first report answers the call to observe. Later ones may answer anything. */
function traceObserver(name: string): void {
  const causes = new WeakMap<object, Cause>();
  let isAwaitingFrame = false;
  onConstruct(name, () => {}, (args) => {
    args[0] = preceded(args[0], (_, observer) => {
      const cause = causes.get(observer);
      causes.delete(observer);
      enter(isCertain(cause) ? cause : unknownCause());
    });
  });
  wrapAll({ [name]: "observe" }, (proceed, _, observer) => {
    causes.set(observer, inherit());
    // The first report comes with the next frame, which is when much content loads or fades in.
    if (!isAwaitingFrame && name === "IntersectionObserver") {
      requestAnimationFrame(() => isAwaitingFrame = false);
      isAwaitingFrame = true;
    }
    return proceed();
  });
}

function preceded(callback: unknown, first: (...args: object[]) => void): unknown {
  if (typeof callback !== "function") return callback;
  return function (this: unknown, ...args: object[]) {
    first(...args);
    return callback.apply(this, args);
  };
}
