// The Accessibility C API, as JXA reaches it. Every CF type is bound as `id`, so that results are objects that
// need no cast. Enum values and unsigned longs cross the bridge as strings, hence `Number()` throughout.
import type { AxStep } from "../lib/desktop/native/engine-protocol.ts";
import type { Point, Rect, Size } from "../lib/desktop/native/geometry.ts";
import type { FailureCode } from "../lib/desktop/native/wire.ts";

// deno-lint-ignore no-explicit-any
type Bridged = any;
declare const ObjC: Bridged;
declare const $: Bridged;
declare function Ref(): Bridged;

export class Failure extends Error {
  constructor(readonly code: FailureCode, message: string) {
    super(message);
  }
}

/** An `AXUIElementRef`. */
export class Element {
  constructor(readonly native: Bridged) {}
}

export type Value = string | number | Point | Size | Rect | Element | Value[] | undefined;

export const AX = {
  success: 0,
  illegalArgument: -25201,
  invalidElement: -25202,
  cannotComplete: -25204,
  attributeUnsupported: -25205,
  actionUnsupported: -25206,
  notImplemented: -25208,
  apiDisabled: -25211,
};
const VALUE_TYPE = { point: 1, size: 2, rect: 3, range: 4 };
const SIDES = new Map([
  [VALUE_TYPE.point, ["x", "y"]],
  [VALUE_TYPE.size, ["width", "height"]],
  [VALUE_TYPE.rect, ["x", "y", "width", "height"]],
]);
const UTF8 = 4;
export const READ_TIMEOUT_S = 3;
/** A press that opens a menu or a modal does not return until that closes. */
const ACTION_TIMEOUT_S = 1;

const TYPED = ["CFString", "CFNumber", "CFBoolean", "CFArray", "CFURL", "CFDate", "CFAttributedString"]
  .concat("AXUIElement", "AXValue");
const SIGNATURES: Record<string, string[]> = {
  AXIsProcessTrusted: ["bool"],
  AXUIElementCreateApplication: ["id", "int"],
  AXUIElementCreateSystemWide: ["id"],
  AXUIElementCopyMultipleAttributeValues: ["int", "id", "id", "int", "id*"],
  AXUIElementCopyAttributeValues: ["int", "id", "id", "long", "long", "id*"],
  AXUIElementGetAttributeValueCount: ["int", "id", "id", "long*"],
  AXUIElementIsAttributeSettable: ["int", "id", "id", "bool*"],
  AXUIElementCopyActionNames: ["int", "id", "id*"],
  AXUIElementSetAttributeValue: ["int", "id", "id", "id"],
  AXUIElementPerformAction: ["int", "id", "id"],
  AXUIElementCopyElementAtPosition: ["int", "id", "float", "float", "id*"],
  AXUIElementSetMessagingTimeout: ["int", "id", "float"],
  AXUIElementGetPid: ["int", "id", "int *"],
  AXValueCreate: ["id", "int", "void*"],
  AXValueGetType: ["int", "id"],
  CFGetTypeID: ["unsigned long", "id"],
  CFHash: ["unsigned long", "id"],
  CFEqual: ["bool", "id", "id"],
};

for (const framework of ["Foundation", "ApplicationServices"]) ObjC.import(framework);
for (const [name, [result, ...args]] of Object.entries(SIGNATURES)) ObjC.bindFunction(name, [result, args]);
const typeNames = new Map(TYPED.map((type) => {
  ObjC.bindFunction(`${type}GetTypeID`, ["unsigned long", []]);
  return [Number($[`${type}GetTypeID`]()), type];
}));

/** A later macOS may drop a private function. */
function bindPrivate(name: string, out: string): boolean {
  try {
    ObjC.bindFunction(name, ["int", ["id", out]]);
    return typeof $[name] === "function";
  } catch {
    return false;
  }
}

export const hasWindowIds = bindPrivate("_AXUIElementGetWindow", "unsigned int *");
export const hasActualPids = bindPrivate("_AXUIElementGetActualPid", "int *");

const systemWide = $.AXUIElementCreateSystemWide();
// On the system-wide element, this covers every element of the process.
$.AXUIElementSetMessagingTimeout(systemWide, READ_TIMEOUT_S);

export function isTrusted(): boolean {
  return Boolean($.AXIsProcessTrusted());
}

export function application(pid: number): Element {
  return new Element($.AXUIElementCreateApplication(pid));
}

export function hashOf(element: Element): string {
  return String($.CFHash(element.native));
}

export function isEqual(a: Element, b: Element): boolean {
  return Boolean($.CFEqual(a.native, b.native));
}

export function failureOf(status: number): Failure {
  if (status === AX.apiDisabled || !isTrusted()) {
    return new Failure("accessibility_denied", "accessibility is not allowed");
  }
  if (status === AX.invalidElement) return new Failure("gone", "the element is gone");
  return new Failure(status === AX.cannotComplete ? "no_answer" : "failed", `accessibility error ${status}`);
}

const nameLists = new Map<string, Bridged>();

/** Many attributes in one message. One that the element lacks is undefined. */
export function attributes(element: Element, names: string[]): Record<string, Value> {
  const key = names.join();
  if (!nameLists.has(key)) nameLists.set(key, $(names));
  const out = Ref();
  const status = Number($.AXUIElementCopyMultipleAttributeValues(element.native, nameLists.get(key), 0, out));
  // Reading the slot after a failure crashes osascript.
  if (status !== AX.success) throw failureOf(status);
  const values = listOf(out[0]);
  // The call can succeed with an error in every slot. A living element has at least a role.
  if (names[0] === "AXRole" && values.every((value) => value === undefined)) {
    throw failureOf(AX.invalidElement);
  }
  return Object.fromEntries(names.map((name, position) => [name, values[position]]));
}

export function countOf(element: Element, name: string): number | undefined {
  return numberFrom((out) => $.AXUIElementGetAttributeValueCount(element.native, $(name), out));
}

/** The start of a list, without making the app build the rest. */
export function firstOf(element: Element, name: string, count: number): Value[] {
  const out = Ref();
  const status = Number($.AXUIElementCopyAttributeValues(element.native, $(name), 0, count, out));
  return status === AX.success ? listOf(out[0]) : [];
}

/** The process that draws it. For a remote view, such as a Settings pane, the public call names the host. */
export function pidOf(element: Element): number | undefined {
  return hasActualPids && numberFrom((out) => $._AXUIElementGetActualPid(element.native, out)) ||
    numberFrom((out) => $.AXUIElementGetPid(element.native, out));
}

export function windowIdOf(element: Element): number | undefined {
  return hasWindowIds && numberFrom((out) => $._AXUIElementGetWindow(element.native, out)) || undefined;
}

export function isSettable(element: Element, name: string): boolean {
  return Boolean(numberFrom((out) => $.AXUIElementIsAttributeSettable(element.native, $(name), out)));
}

export function actionsOf(element: Element): string[] {
  const out = Ref();
  const status = Number($.AXUIElementCopyActionNames(element.native, out));
  if ([AX.apiDisabled, AX.invalidElement, AX.cannotComplete].includes(status)) throw failureOf(status);
  const names = status === AX.success ? listOf(out[0]) : [];
  return names.filter((name) => typeof name === "string");
}

export function elementAt({ x, y }: Point): Element | undefined {
  const out = Ref();
  const status = Number($.AXUIElementCopyElementAtPosition(systemWide, x, y, out));
  if (status === AX.apiDisabled) throw failureOf(status);
  return status === AX.success && !isNil(out[0]) ? new Element(out[0]) : undefined;
}

export function perform(element: Element, action: string): number {
  $.AXUIElementSetMessagingTimeout(element.native, ACTION_TIMEOUT_S);
  const status = Number($.AXUIElementPerformAction(element.native, $(action)));
  // Zero returns the element to the timeout of the process.
  $.AXUIElementSetMessagingTimeout(element.native, 0);
  return status;
}

type Settable = Extract<AxStep, { set: string }>["to"];

export function set(element: Element, name: string, value: Settable): number {
  return Number($.AXUIElementSetAttributeValue(element.native, $(name), encode(value)));
}

export function pause(ms: number): void {
  $.NSThread.sleepForTimeInterval(ms / 1000);
}

/** Blocks until there is input. Undefined at its end. Requests are ASCII, so a chunk is always whole text. */
export function readInput(): string | undefined {
  const data = $.NSFileHandle.fileHandleWithStandardInput.availableData;
  if (Number(data.length) === 0) return undefined;
  return ObjC.unwrap($.NSString.alloc.initWithDataEncoding(data, UTF8));
}

export function writeOutput(text: string): void {
  $.NSFileHandle.fileHandleWithStandardOutput.writeData($(text).dataUsingEncoding(UTF8));
}

function numberFrom(call: (out: Bridged) => unknown): number | undefined {
  const out = Ref();
  return Number(call(out)) === AX.success ? Number(out[0]) : undefined;
}

/** A wrapped nil is truthy. */
function isNil(object: Bridged): boolean {
  return object === undefined || object === null || object.isNil();
}

function listOf(array: Bridged): Value[] {
  const length = isNil(array) ? 0 : Number(array.count);
  return Array.from({ length }, (_, position) => decode(array.objectAtIndex(position)));
}

/** The slot of a missing attribute holds CFNull or an error-type AXValue, and both become undefined. */
function decode(object: Bridged): Value {
  switch (isNil(object) ? undefined : typeNames.get(Number($.CFGetTypeID(object)))) {
    case "CFString":
      return ObjC.unwrap(object);
    case "CFNumber":
    case "CFBoolean":
      return Number(ObjC.unwrap(object));
    case "CFAttributedString":
      return ObjC.unwrap(object.string);
    case "CFURL":
      return ObjC.unwrap(object.absoluteString);
    case "CFDate":
      return ObjC.unwrap(object.description);
    case "CFArray":
      return listOf(object);
    case "AXUIElement":
      return new Element(object);
    case "AXValue":
      return geometryOf(object);
  }
}

/** Struct out-parameters read back as zero, so the numbers come from the value's description. */
function fieldsOf(value: Bridged): number[] {
  const fields = ObjC.unwrap(value.description).matchAll(/\b(?:[xywh]|location|length):(-?[\d.]+)/g);
  return Array.from(fields as Iterable<string[]>, (field) => Number(field[1]));
}

function geometryOf(value: Bridged): Value {
  const names = SIDES.get(Number($.AXValueGetType(value)));
  const fields = names ? fieldsOf(value) : [];
  return names?.length === fields.length
    ? Object.fromEntries(names.map((name, position) => [name, fields[position]])) as Record<
      keyof Rect,
      number
    >
    : undefined;
}

function encode(value: Settable): Bridged {
  if (typeof value === "string") return $(value);
  if (typeof value === "boolean") return $.NSNumber.numberWithBool(value);
  if (typeof value === "number") return $.NSNumber.numberWithDouble(value);
  if ("x" in value) return struct(VALUE_TYPE.point, Float64Array.of(value.x, value.y));
  if ("width" in value) return struct(VALUE_TYPE.size, Float64Array.of(value.width, value.height));
  return struct(VALUE_TYPE.range, BigInt64Array.of(BigInt(value.location), BigInt(value.length)));
}

/** A JS object arrives as zeros where a struct is due, so it goes as bytes and is read back before use. */
function struct(type: number, pair: Float64Array | BigInt64Array): Bridged {
  const data = $.NSData.alloc.initWithBase64EncodedStringOptions($(base64(new Uint8Array(pair.buffer))), 0);
  const value = $.AXValueCreate(type, data.bytes);
  const fields = isNil(value) ? [] : fieldsOf(value);
  if (![0, 1].every((position) => Math.abs(fields[position]! - Number(pair[position])) < 0.001)) {
    throw new Failure("failed", "a value did not cross the bridge intact");
  }
  return value;
}

/** JavaScriptCore has no `btoa` outside a browser. */
function base64(bytes: Uint8Array): string {
  const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const bits = Array.from(bytes, (byte) => byte.toString(2).padStart(8, "0")).join("");
  const text = bits.replace(/.{1,6}/g, (six) => digits[parseInt(six.padEnd(6, "0"), 2)]!);
  return text.padEnd(Math.ceil(text.length / 4) * 4, "=");
}
