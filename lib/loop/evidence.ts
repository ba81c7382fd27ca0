// Decides the outcome of every action. Surfaces only say what they observed, and whose doing it was.
import { type Outcome, UNKNOWN } from "../core/delivery.ts";

export type Gesture = "pointer" | "drag" | "hover" | "keys";

/** `input`: traced to the action. `self`: traced to the surface's own work, such as a timer or a feed. */
export type Origin = "input" | "self" | "unknown";

export interface Observation {
  /**
   * - `content`: text, a control, a value or a state. `tooltip`: a tooltip's text.
   * - `appearance`: a colour, a position or a drawing. `selection`: selected text.
   * - `focus`: the focus or the caret moved. `scroll`: something scrolled.
   * - `window`: an address, dialog, window or download came or went.
   */
  kind: "content" | "tooltip" | "appearance" | "selection" | "focus" | "scroll" | "window";
  origin: Origin;
  /** It was undone again before the surface came to rest. */
  isBrief?: boolean;
}

export interface Evidence {
  gesture?: Gesture;
  observations?: Observation[];
  /** For a tool with a goal, such as a value or a scroll: whether it was reached. Nothing else counts then. */
  isGoalMet?: boolean;
  /** Repeating the call is known to do no harm. */
  isRepeatable?: boolean;
  /** The target changed during the gesture, or moved away under the press. */
  interruption?: "heldBack" | "slipped";
  hasFailedRequest?: boolean;
  /** The app did not acknowledge the step, which also happens with steps that it carries out. */
  isUnanswered?: boolean;
}

type Reason = keyof typeof REASONS;

export interface Verdict extends Outcome {
  reason: Reason;
}

const REASONS = {
  goalMet: { isVerified: true },
  effectSeen: { isVerified: true },
  goalMissed: {},
  noEffect: {},
  notTraced: { note: "what changed could not be traced to this input" },
  undone: { note: "a request failed, and the change was undone" },
  heldBack: { note: "the target changed midway, so the rest of the input was held back" },
  slipped: { note: "the element moved between press and release, so it got no click" },
} satisfies Record<string, { isVerified?: true; note?: string }>;

/** Kinds of change that come with some gestures whether or not they work. */
const INCIDENTAL: Record<Gesture, Observation["kind"][]> = {
  pointer: ["tooltip", "focus"],
  drag: ["tooltip", "focus", "scroll"],
  hover: ["focus"],
  keys: ["tooltip"],
};

export function judge(evidence: Evidence): Verdict {
  const reason = reasonFor(evidence);
  const { isVerified, note }: { isVerified?: true; note?: string } = REASONS[reason];
  if (evidence.isUnanswered && !isVerified) return { ...UNKNOWN, reason };
  return {
    delivery: isVerified ? "delivered_verified" : "delivered_unverified",
    retry: evidence.isRepeatable ? "safe" : "unsafe",
    reason,
    note,
  };
}

export function isVerified(outcome?: Outcome): boolean {
  return outcome?.delivery === "delivered_verified";
}

/** Whether the observations verify the action, for a surface that must decide whether to keep looking. */
export function showsEffect(observations: Observation[], gesture?: Gesture): boolean {
  return isVerified(judge({ observations, gesture }));
}

function reasonFor(
  { gesture = "pointer", observations = [], isGoalMet, interruption, hasFailedRequest }: Evidence,
): Reason {
  if (interruption) return interruption;
  if (isGoalMet !== undefined) return isGoalMet ? "goalMet" : "goalMissed";
  const relevant = observations.filter(({ kind }) => !INCIDENTAL[gesture].includes(kind));
  const effects = relevant.filter(({ origin }) => origin === "input");
  if (effects.some(({ isBrief }) => !isBrief)) return "effectSeen";
  // "Copied!" is all that a copy button shows, but an optimistic "Saved" that is rolled back is no effect.
  if (effects.length) return hasFailedRequest ? "undone" : "effectSeen";
  return relevant.some(({ origin }) => origin === "unknown") ? "notTraced" : "noEffect";
}
