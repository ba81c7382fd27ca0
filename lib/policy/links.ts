// Finds the part of a link that lets in whoever has it.
import { hasHint, isPublicKey } from "./hint-words.ts";
import { NO_SECRET } from "./printed.ts";
import { isRandom, UUID } from "./random.ts";
import type { Span } from "./redaction.ts";
import { isShortCode, shapeOf, SHORTEST_LONG } from "./shapes.ts";

/**
 * - `secret`: words call it an invitation, a webhook or the like.
 * - `offered`: it is set out to be copied.
 * - `plain`: only the link itself can tell.
 * - `target`: the same, and it is not printed but only followed.
 */
export type LinkUse = "secret" | "offered" | "plain" | "target";

const ORIGIN = /^[^/]*\/\/[^/?#]*/;
/** A segment of a path, or a parameter's name or value. */
const PART = /(?<![\w.~+%-])[\w.~+%-]+(?:=+(?![\w%]))?/g;
const PURPOSES =
  "(?:web)?hooks?|invit[a-z]*|join|shared?|reset|secret|activat[a-z]*|magic|unsubscribe|(?:api)?key";
const PURPOSE = new RegExp(`(?:^|[._-])(?:${PURPOSES})(?:$|[._-])|token$`, "i");
/** Programs have hooks and keys too, with names that are cased like a short code. */
const NEEDS_LONG = /(?:hooks?|key|shared?)$/i;
/** A reader cannot sign in, so a private feed has its secret in its address. */
const FEED = /[/.](?:ics|ical|rss|atom)(?:$|[/?])|^webcal:/i;

const WHOLE_PURPOSE = new RegExp(`^(?:${PURPOSES})$`, "i");
const TELLING = new RegExp(`${PURPOSES}|token|${FEED.source}`, "i");

interface Part {
  value: string;
  /** The segment or the parameter's name before it. */
  lead: string;
  isParameter: boolean;
  isLast: boolean;
  /** Some earlier segment names a purpose. */
  isUnderPurpose: boolean;
}

/** False only if the link holds no secret when its use is plain. */
export function mayTellPurpose(link: string): boolean {
  return TELLING.test(link);
}

/** `findUse` is asked only if the link has a generated part. */
export function linkSecrets(link: string, findUse: () => LinkUse): Span[] {
  const from = ORIGIN.exec(link)?.[0].length ?? 0;
  const spans: Span[] = [];
  let lead = "";
  let isUnderPurpose = false;
  let use: LinkUse | undefined;
  let isFeed: boolean | undefined;
  for (const { 0: segment, index } of link.slice(from).matchAll(PART)) {
    const value = segment.replace(/\.[a-z]{2,4}$/, "");
    const [start, end] = [from + index, from + index + value.length];
    if (link[start + segment.length] !== "=" && isGenerated(value)) {
      const part = {
        value,
        lead,
        isParameter: link[start - 1] === "=",
        isLast: end === link.length,
        isUnderPurpose,
      };
      if (isSecret(part, use ??= findUse(), isFeed ??= FEED.test(link))) spans.push([start, end]);
    }
    // A record's number may stand between the purpose and the secret.
    if (!/^\d+$/.test(segment)) lead = segment;
    isUnderPurpose ||= WHOLE_PURPOSE.test(segment) && link[start + segment.length] === "/";
  }
  return spans;
}

function isGenerated(value: string): boolean {
  return value.length >= 6 && (value.length < SHORTEST_LONG ? isShortCode(value) : isRandom(value)) &&
    !NO_SECRET.test(value);
}

function isSecret(
  { value, lead, isParameter, isLast, isUnderPurpose }: Part,
  use: LinkUse,
  isFeed: boolean,
): boolean {
  const isLong = value.length >= SHORTEST_LONG;
  // A link that leads to `/invitations/<UUID>` more often opens the page that manages one.
  const isRecord = use === "target" && lead.endsWith("s") && UUID.test(value);
  if (PURPOSE.test(lead) && !isRecord && !isPublicKey(lead)) return isLong || !NEEDS_LONG.test(lead);
  if (!isParameter && hasHint(lead, "identifier")) return false;
  if (use === "secret") return isLong || (isLast && isRandom(value));
  const shape = isFeed || isUnderPurpose || use === "offered" ? shapeOf(value) : undefined;
  return shape === "token" || (isFeed && shape === "either");
}
