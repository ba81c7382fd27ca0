// Markup can spread a secret over several text nodes, and a reply may show any one of them without the others.
import {
  credentialSpans,
  merged,
  REDACTED,
  type Span,
  spansOver,
  withRedacted,
} from "../../policy/redaction.ts";
import { withoutEcho } from "./echoes.ts";
import { onMutations } from "./mutations.ts";
import { STYLING } from "./printed.ts";
import { copiesLearned, copySpans, knowledgeOfSecrets, mayHoldSecret, secretSpans } from "./secrets.ts";
import { allRoots, hasPressListener, textsIn } from "./tree.ts";

type Step = "previousNode" | "nextNode";

/** How much is looked at on either side of a text: more than an address with a signed token in it. */
const REACH = { characters: 2_000, nodes: 200 };
/** The texts around one are usually read next, so they are judged with it. */
const AHEAD = { characters: 6_000, nodes: 600 };

/** What to show of each text that has been judged. Null for one that is no fragment. */
let judged = new Map<Text, string | null>();
let judgedWith = 0;
const fragments = new WeakSet<Text>();
let fragmentsFound = 0;

onMutations((records) => {
  if (judged.size && records.some(({ type }) => type !== "attributes")) judged = new Map();
});

/** The text without its share of a secret. One that it holds whole is left for the server, which knows more. */
export function shownText(text: Text): string {
  if (judgedWith !== knowledgeOfSecrets()) [judged, judgedWith] = [new Map(), knowledgeOfSecrets()];
  if (!judged.has(text)) judgeAround(text);
  return judged.get(text) ?? withoutEcho(text);
}

/** Grows when a text turns out to be a fragment, or may. A reading from before then may hold it. */
export function fragmentCount(): number {
  return fragmentsFound + copiesLearned;
}

export function judgeAllTexts(): void {
  for (const root of allRoots()) textsIn(root).forEach(shownText);
}

function judgeAround(text: Text): void {
  const unjudged = (step: Step, most: typeof REACH) =>
    textsBeside(text, step, most, (node) => !judged.has(node));
  const own = [...unjudged("previousNode", REACH).reverse(), text, ...unjudged("nextNode", AHEAD)];
  const before = textsBeside(own[0]!, "previousNode", REACH).reverse();
  const nodes = [...before, ...own, ...textsBeside(own.at(-1)!, "nextNode", REACH)];
  for (const node of own) judged.set(node, null);
  if (!judgedWith && !credentialSpans(nodes.map(({ data }) => data).join("")).length) return;

  const find = (joined: string) => credentialSpans(joined).concat(copySpans(joined));
  const bounds = (spans: Span[]) => String(merged(spans).map((span) => span.slice(0, 2)));
  for (const [position, spans] of spansOfTexts(nodes, find)) {
    const node = nodes[position]!;
    if (position < before.length || position >= before.length + own.length) continue;
    const whole = credentialSpans(node.data).concat(copySpans(node.data).filter(([, , mark]) => mark));
    if (bounds(spans) === bounds(whole)) continue;
    if (!fragments.has(node)) fragmentsFound++;
    fragments.add(node);
    // A link or a cell that holds a later part needs a mark of its own.
    const runsOn = position > 0 && holderOf(nodes[position - 1]!) === holderOf(node);
    const marked = spans.map((
      [start, end, mark],
    ): Span => [start, end, mark || (mark === "" && runsOn ? "" : REDACTED)]);
    judged.set(node, withRedacted(node.data, node.data.trim() ? marked : []));
  }
}

/** Nearest first. */
function textsBeside(text: Text, step: Step, most: typeof REACH, goesOn = (_: Text) => true): Text[] {
  const walker = document.createTreeWalker(text.getRootNode(), NodeFilter.SHOW_TEXT);
  walker.currentNode = text;
  const nodes: Text[] = [];
  for (let room = most.characters; room > 0 && nodes.length < most.nodes && walker[step]();) {
    const node = walker.currentNode as Text;
    // Scripts and styles are long, and are not drawn.
    if (node.length > 200 && /^(script|style)$/.test(node.parentElement?.localName ?? "")) continue;
    if (!goesOn(node)) break;
    room -= node.length;
    nodes.push(node);
  }
  return nodes;
}

/** Neighbours may read as one word, as highlighted code does, or as two, as styled table cells do. */
function spansOfTexts(nodes: Text[], find: (joined: string) => Span[]): Map<number, Span[]> {
  const [texts, holders] = [nodes.map(({ data }) => data), nodes.map(holderOf)];
  const spans = spansOver(texts, find, (at) => holders[at] === holders[at + 1] ? "" : "\n");
  for (const [at, more] of spansOver(texts, find)) spans.set(at, [...spans.get(at) ?? [], ...more]);
  return spans;
}

/** Each stretch of text under the root that a reply would redact. Only for now: the range is reused. */
export function* secretRanges(root: Node): Generator<Range> {
  if (!mayHoldSecret((root === document ? document.documentElement : root).textContent!)) return;
  const nodes = [...textsIn(root)];
  const range = document.createRange();
  for (const [position, spans] of spansOfTexts(nodes, (joined) => secretSpans(joined, true))) {
    for (const [start, end] of merged(spans)) {
      range.setStart(nodes[position]!, start);
      range.setEnd(nodes[position]!, end);
      yield range;
    }
  }
}

/** The nearest element around the text that does more than style it. */
export function holderOf(text: Text): Element | null {
  let holder = text.parentElement;
  while (holder && STYLING.has(holder.localName) && !hasPressListener(holder) && !holder.role) {
    holder = holder.parentElement;
  }
  return holder;
}
