import { isRandom } from "./random.ts";

export const REDACTED = "[redacted]";

/** Where a secret stands in a text, and what is shown in its place if that is not `REDACTED`. */
export type Span = [start: number, end: number, mark?: string];

/** Whole parameter names, in lower case and without `-` or `_`, that carry a credential. */
const CREDENTIAL_NAMES = new Set(
  `token accesstoken refreshtoken idtoken idtokenhint authtoken oauthtoken oauthverifier oauthsignature
  bearer bearertoken sessiontoken securitytoken apitoken privatetoken resettoken resetpasswordtoken
  confirmationtoken verificationtoken logintoken invitetoken magictoken csrf xsrf csrftoken xsrftoken tokenhash
  authenticitytoken session sessionid sessionkey sessid sid jsessionid phpsessid jwt auth authorization
  authkey authcode apikey xapikey accesskey secretkey privatekey secret clientsecret clientassertion assertion
  codeverifier oobcode password passwd pwd pass passcode passphrase otp totp signature sig hmac
  credential credentials samlresponse samlart xamzsignature xamzcredential xamzsecuritytoken awsaccesskeyid
  xgoogsignature xgoogcredential`.split(/\s+/),
);

const USER_INFO = /((?:\b[a-z][a-z\d+.-]{0,20}:|^|(?<=["'(\s=]))\/\/)[^\s/?#"<>]+@/gi;
/** A run of text from a `?`, `#`, `;` or `&` to the end of the address that it is part of. */
const PARAMETERS = /[?#;&][^\s"<>`]+/g;
const PARAMETER = /[?#;&]([\w%.[\]-]+)=([^&#;?]*)/g;
/** The segments after one that resets a password. Other paths name ids as often as they do secrets. */
const RESET_PATH = /(\/(?:password[_-]?)?reset(?:[_-]?password)?\/)([\w.~/-]*[\w-])/gi;

/** Hides the credentials of every URL in the text, absolute or relative, and changes nothing else. */
export function redactUrls(text: string): string {
  return withRedacted(text, credentialSpans(text));
}

/** `spans` may overlap and come in any order. */
export function withRedacted(text: string, spans: Span[]): string {
  if (!spans.length) return text;
  let result = "";
  let done = 0;
  for (const [start, end, mark = REDACTED] of merged(spans)) {
    result += text.slice(done, start) + mark;
    done = end;
  }
  return result + text.slice(done);
}

/** In order, with those that overlap made one. It keeps the mark of the longest that has one. */
export function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  let markedLength = 0;
  for (const [start, end, mark] of spans.toSorted((a, b) => a[0] - b[0])) {
    if (start >= (result.at(-1)?.[1] ?? 0)) {
      result.push([start, end]);
      markedLength = 0;
    }
    const last = result.at(-1)!;
    last[1] = Math.max(last[1], end);
    if (mark !== undefined && end - start > markedLength) [last[2], markedLength] = [mark, end - start];
  }
  return result;
}

/**
 * For a text that was joined from pieces: the parts of its spans that fall in one, counted from that piece's start.
 * A secret is marked only in the piece where it begins.
 */
export function spansWithin(spans: Span[], offset: number, length: number): Span[] {
  return spans.filter(([start, end]) => Math.max(start, offset) < Math.min(end, offset + length)).map((
    [start, end, mark],
  ) => [Math.max(0, start - offset), Math.min(length, end - offset), start < offset ? "" : mark]);
}

/** The spans of each text, as `find` gives them for all the texts joined. `jointAfter` is what follows one. */
export function spansOver(
  texts: string[],
  find: (joined: string) => Span[],
  jointAfter: (position: number) => string = () => "\n",
): Map<number, Span[]> {
  const pieces = texts.map((text, position) => text + jointAfter(position));
  const spans = merged(find(pieces.join("")));
  const found = new Map<number, Span[]>();
  for (
    let [position, offset, first] = [0, 0, 0];
    first < spans.length && position < texts.length;
    position++
  ) {
    const end = offset + pieces[position]!.length;
    let last = first;
    while (spans[last] && spans[last]![0] < end) last++;
    const own = spansWithin(spans.slice(first, last), offset, texts[position]!.length);
    if (own.length) found.set(position, own);
    while (spans[first] && spans[first]![1] <= end) first++;
    offset = end;
  }
  return found;
}

export function credentialSpans(source: string): Span[] {
  // JSON may escape these. Their stand-ins are as long, so that positions hold.
  const text = source.includes("\\")
    ? source.replaceAll("\\u0026", "&&&&&&").replaceAll("\\/\\/", "  //")
    : source;
  const spans: Span[] = [];
  if (text.includes("@")) {
    for (const { 0: whole, 1: lead, index } of text.matchAll(USER_INFO)) {
      spans.push([index + lead!.length, index + whole.length - 1]);
    }
  }
  for (const { 1: lead, 2: path, index } of text.matchAll(RESET_PATH)) {
    for (const { 0: segment, index: at } of path!.matchAll(/[^/]{16,}/g)) {
      const start = index + lead!.length + at;
      if (isRandom(segment)) spans.push([start, start + segment.length]);
    }
  }
  if (text.includes("=")) {
    for (const { 0: run, index } of text.matchAll(PARAMETERS)) {
      for (const [start, end] of parameterSpans(run)) spans.push([index + start, index + end]);
    }
  }
  return spans;
}

function parameterSpans(run: string, depth = 0): Span[] {
  const hasState = run.matchAll(PARAMETER).some((match) => plainName(match[1]!) === "state");
  const spans: Span[] = [];
  for (const { 0: whole, 1: name, 2: value, index } of run.matchAll(PARAMETER)) {
    if (index < (spans.at(-1)?.[1] ?? 0)) continue;
    const plain = plainName(name!);
    const start = index + whole.length - value!.length;
    if (
      CREDENTIAL_NAMES.has(plain) || (/(?<!an)nonce$/.test(plain) && /^(?=.*\d)[\w-]{8}/.test(value!)) ||
      (plain === "code" && (hasState || (value!.length >= 16 && isRandom(value!))))
    ) {
      // A credential may itself hold `;` or `?`. Closing punctuation belongs to the text around the URL.
      const secret = /^[^&#]*/.exec(run.slice(start))![0].replace(/[)',.]{1,3}$/, "");
      if (secret) spans.push([start, start + secret.length]);
    } else if (depth < 3 && hidesCredential(value!, depth)) spans.push([start, start + value!.length]);
  }
  return spans;
}

/** Sign-in pages pass whole URLs along, encoded, as in `next=%2Fcb%3Ftoken%3D…`. */
function hidesCredential(value: string, depth: number): boolean {
  if (!value.includes("%")) return false;
  const inner = percentDecoded(value);
  return parameterSpans(inner, depth + 1).length > 0 || inner.search(USER_INFO) >= 0;
}

export function isCredentialName(name: string): boolean {
  return CREDENTIAL_NAMES.has(plainName(name));
}

/** `user[password]` counts as `password`. */
function plainName(name: string): string {
  return percentDecoded(name).toLowerCase().replace(/^.*\[(.+)\]$/, "$1").replace(/[-_[\]]/g, "");
}

function percentDecoded(text: string): string {
  return text.replace(/%([0-7][\da-f])/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
}

/** Every published format of a secret has a long run with a prefix in it, which most text lacks. */
export function mayHoldFormat(text: string): boolean {
  return /[_.=:-][\w+/-]{19}|AIza|dapi[\da-f]{32}|xox.-/i.test(text);
}
