// The part of the DevTools protocol that crosses the bridge. A command with any other parameter is refused, and an
// event or a result loses every field that is not named here.
import * as z from "zod";

const none = z.strictObject({});
const point = { x: z.number(), y: z.number() };
const flag = z.boolean().optional();
const count = z.int().min(0).optional();
const modifiers = z.int().min(0).max(15).optional();
const request = z.strictObject({ requestId: z.string() });
const buffers = { maxResourceBufferSize: count, maxTotalBufferSize: count };
const objectGroup = z.literal("evaluate");

/** The bits of `modifiers`. */
const [CONTROL, META, SHIFT] = [2, 4, 8];
const [INSERT, V] = [45, 86];

/** Without `nativeVirtualKeyCode`, a key that the page leaves alone does not go on to the browser's shortcuts. */
const KeyEvent = z.strictObject({
  type: z.enum(["keyDown", "rawKeyDown", "keyUp"]),
  key: z.string().refine((key) => key !== "Paste"),
  code: z.string().optional(),
  windowsVirtualKeyCode: count,
  text: z.string().max(1).optional(),
  unmodifiedText: z.string().max(1).optional(),
  location: count,
  modifiers,
  commands: z.array(z.string().regex(/^((move|delete)[A-Za-z]+|selectAll|copy|cut|undo|redo)$/)).optional(),
}).refine(({ windowsVirtualKeyCode: key, modifiers = 0 }) =>
  !(key === V && modifiers & (CONTROL | META)) && !(key === INSERT && modifiers & SHIFT)
);

export const METHODS = {
  "Input.dispatchMouseEvent": z.strictObject({
    ...point,
    type: z.enum(["mouseMoved", "mousePressed", "mouseReleased", "mouseWheel"]),
    button: z.enum(["left", "middle", "right"]).optional(),
    buttons: count,
    clickCount: count,
    force: z.number().optional(),
    deltaX: z.number().optional(),
    deltaY: z.number().optional(),
    modifiers,
  }),
  "Input.dispatchKeyEvent": KeyEvent,
  "Input.insertText": z.strictObject({ text: z.string() }),
  "Input.setInterceptDrags": z.strictObject({ enabled: z.boolean() }),
  /** The extension keeps what is being dragged, so that no command can name a file. */
  "Input.dispatchDragEvent": z.strictObject({
    ...point,
    type: z.enum(["dragEnter", "dragOver", "drop", "dragCancel"]),
    data: none,
  }),
  "Page.handleJavaScriptDialog": z.strictObject({ accept: z.boolean(), promptText: z.string() }),
  "Page.captureScreenshot": z.strictObject({
    format: z.enum(["jpeg", "png"]),
    quality: count,
    clip: z.strictObject({ ...point, width: z.number(), height: z.number(), scale: z.number() }).optional(),
    captureBeyondViewport: flag,
    optimizeForSpeed: flag,
  }),
  "Page.printToPDF": z.strictObject({ printBackground: flag, preferCSSPageSize: flag }),
  "Performance.getMetrics": none,
  /** The extension chooses the context. */
  "Runtime.evaluate": z.strictObject({
    expression: z.string(),
    objectGroup,
    replMode: flag,
    awaitPromise: flag,
    timeout: count,
  }),
  "Runtime.callFunctionOn": z.strictObject({
    objectId: z.string(),
    functionDeclaration: z.string(),
    awaitPromise: flag,
  }),
  "Runtime.releaseObjectGroup": z.strictObject({ objectGroup }),
  "Fetch.continueWithAuth": request.extend({
    authChallengeResponse: z.strictObject({
      response: z.enum(["ProvideCredentials", "CancelAuth"]),
      username: z.string().optional(),
      password: z.string().optional(),
    }),
  }),
  "Network.enable": z.strictObject({ ...buffers, maxPostDataSize: z.int().min(1).max(65_536) }),
  "Network.configureDurableMessages": z.strictObject(buffers),
  "Network.getResponseBody": request,
  "Network.getRequestPostData": request,
  "Emulation.setDeviceMetricsOverride": z.strictObject({
    width: count,
    height: count,
    deviceScaleFactor: z.number(),
    mobile: z.boolean(),
  }),
  "Emulation.clearDeviceMetricsOverride": none,
  "Emulation.setTouchEmulationEnabled": z.strictObject({ enabled: z.boolean() }),
  "Emulation.setUserAgentOverride": z.strictObject({
    userAgent: z.string().max(500),
    userAgentMetadata: z.record(z.string(), z.union([z.string(), z.boolean()])).optional(),
  }),
  "Emulation.setEmulatedMedia": z.strictObject({
    features: z.array(
      z.strictObject({ name: z.literal("prefers-color-scheme"), value: z.enum(["light", "dark", ""]) }),
    ),
  }),
} as const;

export type Method = keyof typeof METHODS;
export type ParamsOf<Name extends Method> = z.infer<typeof METHODS[Name]>;

/** Far more than a log keeps, and few enough that a message stays within the bridge's limit. */
const LONGEST_TEXT = 50_000;
const MOST_ARGUMENTS = 40;
const text = z.string().transform((whole) => whole.slice(0, LONGEST_TEXT));

/** A value as it prints. It has no id, by which more of it could be asked for. */
const Printed = z.object({
  type: z.string(),
  subtype: z.string().optional(),
  value: z.union([text, z.number(), z.boolean(), z.null()]).optional(),
  description: text.optional(),
  preview: z.object({
    overflow: z.boolean(),
    properties: z.array(z.object({ name: text, value: text.optional() })),
  }).optional(),
});
const Thrown = z.object({ text, exception: Printed.optional() });

export const Evaluated = z.object({
  result: z.object({
    objectId: z.string().optional(),
    value: z.unknown().optional(),
    unserializableValue: z.string().optional(),
  }),
  exceptionDetails: Thrown.optional(),
});

const CREDENTIALS = /cookie|authorization|authenticat/i;
/** These can name a site that is not granted. */
const SOURCES = /^(referer|origin)$/i;
const headersWhere = (isKept: (name: string) => boolean) =>
  z.record(z.string(), z.string()).transform((all) =>
    Object.fromEntries(
      Object.entries(all).filter(([name]) => isKept(name))
        .map(([name, value]) => [name, CREDENTIALS.test(name) ? "[redacted]" : value]),
    )
  );
const headers = headersWhere((name) => !SOURCES.test(name));
/** It tells only that there were credentials. */
const ExtraInfo = z.object({
  requestId: z.string(),
  headers: headersWhere((name) => CREDENTIALS.test(name)),
  statusCode: z.number().optional(),
});
const Response = z.object({
  url: text,
  status: z.number(),
  headers,
  remoteIPAddress: z.string().optional(),
  remotePort: z.number().optional(),
});
const ofRequest = { requestId: z.string(), type: z.string().optional() };

export const EVENTS = {
  "Runtime.consoleAPICalled": z.object({
    type: z.string(),
    args: z.array(Printed).transform((all) => all.slice(0, MOST_ARGUMENTS)),
  }),
  "Runtime.exceptionThrown": z.object({ exceptionDetails: Thrown }),
  "Log.entryAdded": z.object({ entry: z.object({ source: z.string(), level: z.string(), text }) }),
  "Network.requestWillBeSent": z.object({
    ...ofRequest,
    request: z.object({
      url: text,
      method: text,
      headers,
      hasPostData: flag,
      postData: z.string().optional(),
    }),
    redirectResponse: Response.optional(),
    loaderId: z.string().optional(),
  }),
  "Network.requestWillBeSentExtraInfo": ExtraInfo,
  "Network.responseReceivedExtraInfo": ExtraInfo,
  "Network.responseReceived": z.object({ ...ofRequest, response: Response }),
  "Network.loadingFinished": z.object({ ...ofRequest, encodedDataLength: z.number() }),
  "Network.loadingFailed": z.object({
    ...ofRequest,
    errorText: z.string(),
    blockedReason: z.string().optional(),
  }),
  "Fetch.authRequired": z.object({
    requestId: z.string(),
    resourceType: z.string(),
    authChallenge: z.object({ origin: z.string(), realm: text }),
  }),
  "Page.javascriptDialogOpening": z.object({
    type: z.enum(["alert", "confirm", "prompt", "beforeunload"]),
    message: text,
    defaultPrompt: text.optional(),
  }),
  "Page.javascriptDialogClosed": z.object({ result: z.boolean() }),
  "Page.windowOpen": z.object({}),
  "Page.downloadWillBegin": z.object({}),
  "Input.dragIntercepted": z.object({ data: z.object({}) }),
  "Inspector.targetCrashed": z.object({}),
} as const;

export type EventName = keyof typeof EVENTS;
