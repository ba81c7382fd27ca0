// An agent is never told another origin's secrets. It hands the server the text that it went by, and hears only where
// that holds copies.
import type { Span } from "../../policy/redaction.ts";
import { APART, type Review } from "../protocol.ts";

const MOST_OFFERED = 2_000;
/** Requests overlap, so the answer to a review may follow later ones. */
const MOST_OPEN = 16;
/** Every secret that its format gives away has a word as long. */
const LONG_WORD = /\S{20}/;

/** The version of the server's secrets, if it has any that this origin has not held. Else 0. */
export let foreignVersion = 0;
const offered = new Set<string>();
let waiting = { texts: [] as string[], joined: [] as string[] };
const open = new Map<number, string>();
let lastId = 0;

export function setForeignVersion(version: number): void {
  if (version !== foreignVersion) offered.clear();
  foreignVersion = version;
}

/** `isJoined`: it was put together from texts that may not belong together. */
export function offerForReview(text: string, isJoined = false): void {
  if (!foreignVersion && (isJoined || !LONG_WORD.test(text))) return;
  if (offered.size > MOST_OFFERED) offered.clear();
  if (text && offered.size < offered.add(text).size) waiting[isJoined ? "joined" : "texts"].push(text);
}

export function takeReview(): Review | undefined {
  if (!waiting.texts.length && !waiting.joined.length) return undefined;
  const review = { id: ++lastId, texts: waiting.texts.join(APART), joined: waiting.joined.join(APART) };
  waiting = { texts: [], joined: [] };
  open.set(lastId, review.texts + APART + review.joined).delete(lastId - MOST_OPEN);
  return review;
}

/** What stands at those places of a review, each with its mark. */
export function reviewed(id: number, spans: Span[]): [copy: string, mark?: string][] {
  return spans.map(([start, end, mark]) => [open.get(id)?.slice(start, end) ?? "", mark]);
}
