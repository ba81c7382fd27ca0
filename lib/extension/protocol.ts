// All that crosses the bridge. Each end parses what it receives with these schemas.
import * as z from "zod";
import { PageEvent, words } from "../page/synthetic/page-event.ts";
import { BROWSERS } from "./identity.ts";

/** Holds 10 MB of files as base64, or a screenshot. */
export const LONGEST_MESSAGE = 16 << 20;

const hex = z.string().regex(/^[\da-f]{64}$/);
const id = z.int().min(0);
const inTab = { tab: id };
const inFrame = { tab: id, frame: id };

/** What a token file holds, with the port that names it. */
export const Token = z.object({
  port: z.int().min(1).max(65_535),
  token: hex,
  pid: z.int().min(1),
  browser: z.enum(BROWSERS),
});
export type Token = z.infer<typeof Token>;

export const Opening = z.strictObject({ nonce: hex });
export const ServerProof = z.strictObject({ nonce: hex, proof: hex });
export const ExtensionProof = z.strictObject({
  proof: hex,
  profile: hex,
  version: z.string().regex(/^[\d.]{1,20}$/),
  /** Whether it can watch and refuse the requests of a single tab. */
  guardsNetwork: z.boolean(),
  /** Absent if the installed extension is older than the server. */
  canDebug: z.boolean().optional(),
});
export type Greeting = Omit<z.infer<typeof ExtensionProof>, "proof">;

/** A rule of `declarativeNetRequest`, less its tabs, which only the extension may choose. */
const Rule = z.strictObject({
  priority: z.int().min(1),
  action: z.enum(["allow", "block"]),
  regexFilter: z.string().optional(),
  urlFilter: z.string().optional(),
  requestDomains: z.array(z.string()).optional(),
  excludedInitiatorDomains: z.array(z.string()).optional(),
});
export type Rule = z.infer<typeof Rule>;

const Area = z.strictObject({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
const webAddress = z.union([z.literal("about:blank"), z.url({ protocol: /^https?$/ })]);

/** Each command's arguments and result. */
export const COMMANDS = {
  /** Comes first on every connection, and again when the rules change. No tab is controlled without it. */
  configure: [z.strictObject({ label: words, rules: z.array(Rule).max(500) }), z.null()],
  /** When the person last used this profile. */
  lastUsed: [z.strictObject({}), z.number()],
  /** The tab is blank. It is not opened if `toVisit` is a place where it could not go. */
  open: [z.strictObject({ toVisit: webAddress.optional() }), id],
  navigate: [
    z.strictObject({ ...inTab, to: z.union([z.enum(["back", "forward", "reload"]), webAddress]) }),
    z.null(),
  ],
  /** Null while the tab is on a site that is not granted. */
  summary: [z.strictObject(inTab), z.object({ url: z.string(), title: z.string() }).nullable()],
  /** A site that is not granted is put before the person, unless the request is only an `aside`. */
  ask: [
    z.strictObject({
      ...inFrame,
      request: z.string(),
      purpose: z.enum(["input", "look", "aside", "aim", "view"]),
    }),
    z.string(),
  ],
  /** Asks every granted frame, and waits only for the main one. */
  askAll: [z.strictObject({ ...inTab, request: z.string() }), z.null()],
  child: [z.strictObject({ ...inFrame, position: z.int(), address: z.string() }), id.nullable()],
  capture: [
    z.strictObject({
      ...inTab,
      format: z.enum(["jpeg", "png"]),
      quality: z.number(),
      area: Area.optional(),
      scale: z.number().positive(),
    }),
    z.base64(),
  ],
  evaluate: [
    z.strictObject({ ...inTab, program: z.string() }),
    z.union([z.object({ value: z.string() }), z.object({ thrown: z.string() })]),
  ],
  /** Tries the debugger again. An event tells if it attached. */
  attach: [z.strictObject(inTab), z.null()],
  /** One of the methods in `devtools.ts`. */
  devtools: [z.strictObject({ ...inTab, method: words, params: z.unknown() }), z.unknown()],
  activate: [z.strictObject(inTab), z.null()],
  resize: [z.strictObject({ ...inTab, width: id, height: id }), z.null()],
  close: [z.strictObject(inTab), z.null()],
} as const;

export type Command = keyof typeof COMMANDS;
export type ArgumentsOf<Name extends Command> = z.infer<typeof COMMANDS[Name][0]>;
export type ResultOf<Name extends Command> = z.infer<typeof COMMANDS[Name][1]>;

export const Request = z.strictObject({
  id,
  command: z.enum(Object.keys(COMMANDS) as [Command]),
  args: z.unknown(),
});

const FAILURES = [
  "site_not_granted",
  "tab_not_shared",
  "stopped",
  "asking",
  "gone",
  "unscriptable",
  "no_history",
  "own_window",
  "capture_failed",
  "no_debugger",
  "no_real_input",
  "withheld",
  "unprintable",
  "unmaskable",
  "failed",
] as const;
export type FailureKind = typeof FAILURES[number];

const TabEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal(["navigating", "committed", "stayed"]) }),
  /** Only the origin, and only of a blocked address, since where a tab goes may be hidden. */
  z.object({ type: z.literal("failed"), error: words, blocked: words.optional() }),
  z.object({ type: z.literal("page"), frame: id, events: z.array(PageEvent) }),
  z.object({
    type: z.literal("secrets"),
    secrets: z.array(
      z.object({ value: z.string(), field: z.string().optional(), name: z.string().optional() }),
    ),
    origin: z.string(),
  }),
  z.object({ type: z.literal("debugger"), isAttached: z.boolean() }),
  z.object({ type: z.literal("devtools"), method: words, params: z.unknown() }),
  z.object({ type: z.literal("pdf"), requestId: words, base64: z.string() }),
  /** A frame that is not granted has opened a dialog. */
  z.object({ type: z.literal("hiddenDialog") }),
  z.object({
    type: z.literal("arrival"),
    isMain: z.boolean(),
    origin: z.url(),
    status: id,
    address: words.optional(),
  }),
]);
export type TabEvent = z.infer<typeof TabEvent>;

export const Report = z.union([
  z.strictObject({ id, result: z.unknown() }),
  z.strictObject({ id, failure: z.enum(FAILURES), detail: words }),
  /** The tabs that this server controls. `origin` is where one was shared, and `was` the tab whose place it took. */
  z.strictObject({
    tabs: z.array(
      z.object({ id, origin: z.url().optional(), was: id.optional(), hasDebugger: z.boolean().optional() }),
    ).max(1_000),
    isStopped: z.boolean(),
  }),
  z.strictObject({ tab: id, event: TabEvent }),
]);
export type Report = z.infer<typeof Report>;

/** From the background script to a document's agent, which answers only if it is on that site. */
export interface ToPage {
  site: string;
  request: string;
  /** Whether the debugger gives real input, and tells of dialogs and logs. */
  hasDebugger?: boolean;
}

export interface FromPage {
  /** Absent when the message only brings events. */
  answer?: string;
  thrown?: string;
  events: PageEvent[];
}
