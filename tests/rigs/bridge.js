// A strict model of what osascript gives a script: `$`, `ObjC` and `Ref`, with the accessibility API of a scene.
// It has the real bridge's traps, and throws at any symbol, arity or type that it does not know to work.
import { Element } from "./element.js";

const ERROR = {
  illegal: -25201,
  stale: -25202,
  timeout: -25204,
  noAttribute: -25205,
  noAction: -25206,
  denied: -25211,
};
const TYPE_IDS = { CFString: 7, CFNull: 16, CFArray: 19, CFBoolean: 21, CFNumber: 22, CFURL: 29, CFDate: 42 };
Object.assign(TYPE_IDS, { CFAttributedString: 62, AXUIElement: 301, AXValue: 302 });
const SYSTEM_WIDE = {};

/** From Apple's headers: the result, then the arguments. */
const HEADERS = {
  AXIsProcessTrusted: "bool",
  AXUIElementCreateApplication: "id, int",
  AXUIElementCreateSystemWide: "id",
  AXUIElementCopyMultipleAttributeValues: "int, id, id, int, id*",
  AXUIElementCopyAttributeValues: "int, id, id, long, long, id*",
  AXUIElementGetAttributeValueCount: "int, id, id, long*",
  AXUIElementIsAttributeSettable: "int, id, id, bool*",
  AXUIElementCopyActionNames: "int, id, id*",
  AXUIElementSetAttributeValue: "int, id, id, id",
  AXUIElementPerformAction: "int, id, id",
  AXUIElementCopyElementAtPosition: "int, id, float, float, id*",
  AXUIElementSetMessagingTimeout: "int, id, float",
  AXUIElementGetPid: "int, id, int*",
  _AXUIElementGetActualPid: "int, id, int*",
  _AXUIElementGetWindow: "int, id, unsigned int*",
  AXValueCreate: "id, int, void*",
  AXValueGetType: "int, id",
  CFGetTypeID: "unsigned long, id",
  CFHash: "unsigned long, id",
  CFEqual: "bool, id, id",
  ...Object.fromEntries(Object.keys(TYPE_IDS).map((type) => [`${type}GetTypeID`, "unsigned long"])),
};

/** An AXValue as a recording printed it, for a scene's attributes. */
export class Printed {
  constructor(description) {
    this.description = description;
  }
}

/** `io` has `read()`, giving a chunk of stdin or "" at its end, `write(text)`, and `spend(ms)`. */
export function createBridge(scene, io) {
  const boxes = new WeakMap();
  const refs = new WeakMap();
  const imported = new Set();
  const bound = {};
  let processTimeout = 6;

  function refuse(message) {
    scene.violations.push(message);
    throw new TypeError(message);
  }

  function strict(name, members) {
    return new Proxy(members, {
      get(target, key) {
        if (!(key in target)) refuse(`${name} has no ${String(key)}`);
        const member = target[key];
        if (typeof member !== "function") return member;
        return (...args) => args.length === member.length ? member(...args) : refuse(`${key}: wrong arity`);
      },
    });
  }

  /** Each crossing makes a new wrapper, so one element arrives as many objects. */
  function box(type, payload, members = {}) {
    const object = strict(type, Object.assign(members, { isNil: () => type === "nil" }));
    boxes.set(object, { type, payload });
    return object;
  }

  function open(object, type) {
    const held = boxes.get(object) ?? refuse(`expected a wrapped ${type ?? "object"}`);
    return !type || held.type === type ? held.payload : refuse(`expected ${type}, not ${held.type}`);
  }

  function axValue(type, description, payload) {
    return box("AXValue", { type, payload }, { description: wrap(description) });
  }

  function structValue(type, name, fields, payload) {
    const text = Object.entries(fields).map(([key, number]) =>
      `${key}:${number.toFixed(type === 4 ? 0 : 6)}`
    );
    return axValue(
      type,
      `<AXValue 0x600002c9180> {value = ${text.join(" ")} type = kAXValue${name}Type}`,
      payload,
    );
  }

  function wrap(value) {
    if (typeof value === "string") {
      return box("CFString", value, {
        dataUsingEncoding: (code) => code === 4 ? box("NSData", value) : box("nil"),
      });
    }
    if (typeof value === "boolean") return box("CFBoolean", value);
    if (typeof value === "number") return box("CFNumber", value);
    if (boxes.has(value)) return value;
    if (Array.isArray(value)) {
      const objectAtIndex = (at) => at < value.length ? wrap(value[at]) : refuse("index beyond bounds");
      return box("CFArray", value, { count: String(value.length), objectAtIndex });
    }
    if (value instanceof Element) return box("AXUIElement", { element: value });
    if (value instanceof Printed) {
      return axValue(
        1 + ["Point", "Size", "Rect"].findIndex((name) => value.description.includes(name)),
        value.description,
      );
    }
    if (value instanceof Date) return box("CFDate", value, { description: wrap(value.toISOString()) });
    if (value.href) return box("CFURL", value, { absoluteString: wrap(value.href) });
    if (value.attributed) return box("CFAttributedString", value, { string: wrap(value.attributed) });
    if (!("width" in value)) return structValue(1, "CGPoint", value);
    if (!("x" in value)) return structValue(2, "CGSize", { w: value.width, h: value.height });
    return structValue(3, "CGRect", { x: value.x, y: value.y, w: value.width, h: value.height });
  }

  /** A failed slot holds either of two things, while the call as a whole succeeds. */
  function slot(element, name, position) {
    if (name === "AXValue" && element.get("AXSubrole") === "AXSecureTextField") {
      scene.violations.push("the value of a secure field was requested");
    }
    return element.get(name) ??
      (position % 2
        ? box("CFNull")
        : axValue(5, "<AXValue 0x600> {value = error:-25212 type = kAXValueAXErrorType}"));
  }

  /** One message to an app. `serve` gives an error code, or nothing for success. */
  function message(object, serve) {
    const handle = open(object, "AXUIElement");
    const app = handle.element?.app;
    scene.counts.axCalls++;
    if (!scene.granted.accessibility) return ERROR.denied;
    if (!app) return handle.element ? ERROR.stale : ERROR.timeout;
    scene.touched.add(handle.element);
    if (app.inaccessible) return -25208;
    const status = app.hung ? ERROR.timeout : serve(handle.element, app) ?? 0;
    if (status === ERROR.timeout) io.spend((handle.timeout || processTimeout) * 1000, scene.hangScale);
    return status;
  }

  function fill(ref, value) {
    refs.get(ref).value = value;
  }

  const functions = {
    AXIsProcessTrusted: () => scene.granted.accessibility,
    AXUIElementCreateApplication: (pid) =>
      box("AXUIElement", { element: scene.apps.find((app) => app.pid === pid)?.element }),
    AXUIElementCreateSystemWide: () => box("AXUIElement", SYSTEM_WIDE),
    AXUIElementCopyMultipleAttributeValues: (object, names, options, out) =>
      message(object, (element) => {
        if (options !== 0) refuse("a batch that stops at its first error");
        fill(out, wrap(open(names, "CFArray").map((name, position) => slot(element, name, position))));
      }),
    AXUIElementCopyAttributeValues: (object, name, from, count, out) =>
      message(object, (element) => {
        const all = element.startOf?.(open(name, "CFString")) ?? element.get(open(name, "CFString"));
        return all ? fill(out, wrap(all.slice(from, from + count))) : ERROR.noAttribute;
      }),
    AXUIElementGetAttributeValueCount: (object, name, out) =>
      message(object, (element) => {
        const count = element.lengthOf?.(open(name, "CFString")) ??
          element.get(open(name, "CFString"))?.length;
        return count === undefined ? ERROR.noAttribute : fill(out, String(count));
      }),
    AXUIElementIsAttributeSettable: (object, name, out) =>
      message(object, (element) => fill(out, Object.hasOwn(element.setters, open(name, "CFString")))),
    AXUIElementCopyActionNames: (object, out) =>
      message(object, (element) => fill(out, wrap(Object.keys(element.actions)))),
    AXUIElementSetAttributeValue: (object, name, value) =>
      message(object, (element, app) => {
        const attribute = open(name, "CFString");
        if (!Object.hasOwn(element.setters, attribute)) return ERROR.noAttribute;
        app.received.push({ set: attribute, label: element.label });
        element.setters[attribute](boxes.get(value).type === "AXValue" ? open(value).payload : open(value));
        scene.layOut();
        if (app.hung) return ERROR.timeout;
      }),
    AXUIElementPerformAction: (object, name) =>
      message(object, (element, app) => {
        const action = open(name, "CFString");
        // As Finder does.
        if (!Object.hasOwn(element.actions, action)) return 0;
        app.received.push({ action, label: element.label });
        if (element.get("AXEnabled") !== false) element.actions[action](element);
        scene.layOut();
        // A press that opens a menu times out, although it worked.
        if (element.blocks || app.hung) return ERROR.timeout;
      }),
    AXUIElementCopyElementAtPosition(object, x, y, out) {
      if (open(object, "AXUIElement") !== SYSTEM_WIDE) refuse("a hit test that ignores other apps");
      const element = scene.elementAt({ x, y });
      if (!element || element.app.noHitTest) return scene.granted.accessibility ? -25208 : ERROR.denied;
      return message(wrap(element), () => fill(out, wrap(element)));
    },
    AXUIElementSetMessagingTimeout(object, seconds) {
      const handle = open(object, "AXUIElement");
      if (handle === SYSTEM_WIDE) processTimeout = seconds;
      else handle.timeout = seconds;
      return 0;
    },
    // Answered from the reference itself, with no message. For a remote view, the public call names the host.
    AXUIElementGetPid(object, out) {
      const { app } = open(object, "AXUIElement").element ?? {};
      return app ? fill(out, app.pid) ?? 0 : ERROR.stale;
    },
    _AXUIElementGetActualPid(object, out) {
      const { element } = open(object, "AXUIElement");
      const app = element?.chain.find((one) => one.drawnBy)?.drawnBy ?? element?.app;
      return app ? fill(out, app.pid) ?? 0 : ERROR.stale;
    },
    _AXUIElementGetWindow: (object, out) =>
      message(
        object,
        ({ surface }) => !surface || surface.anonymous ? ERROR.illegal : fill(out, surface.windowId),
      ),
    AXValueCreate(type, pointer) {
      const [a, b] = Array.from(
        new (type === 4 ? BigInt64Array : Float64Array)(open(pointer, "bytes").buffer),
        Number,
      );
      if (type === 1) return structValue(1, "CGPoint", { x: a, y: b }, { x: a, y: b });
      if (type === 2) return structValue(2, "CGSize", { w: a, h: b }, { width: a, height: b });
      return structValue(4, "CFRange", { location: a, length: b }, { location: a, length: b });
    },
    AXValueGetType: (value) => open(value, "AXValue").type,
    CFGetTypeID: (object) => String(TYPE_IDS[boxes.get(object).type] ?? refuse("CFGetTypeID crashes on nil")),
    // Different elements share a hash.
    CFHash: (object) => String(open(object, "AXUIElement").element.id >> 1),
    CFEqual: (a, b) => open(a, "AXUIElement").element === open(b, "AXUIElement").element,
    ...Object.fromEntries(
      Object.entries(TYPE_IDS).map(([type, id]) => [`${type}GetTypeID`, () => String(id)]),
    ),
  };

  function fits(type, argument) {
    if (type === "id" || type === "void*") return boxes.has(argument);
    if (type.endsWith("*")) return refs.has(argument);
    return type === "float" ? Number.isFinite(argument) : Number.isInteger(argument);
  }

  const classes = {
    NSNumber: {
      numberWithBool: (value) => wrap(Boolean(value)),
      numberWithDouble: (value) => wrap(Number(value)),
    },
    NSThread: { sleepForTimeInterval: (seconds) => io.spend(seconds * 1000, 1) },
    NSData: {
      alloc: strict("NSData", {
        initWithBase64EncodedStringOptions: (text, _options) =>
          box("NSData", undefined, {
            bytes: box("bytes", fromBase64(open(text, "CFString")) ?? refuse("bad base64")),
          }),
      }),
    },
    NSString: {
      alloc: strict("NSString", {
        // A chunk can end inside a character, which gives nil. Here any non-ASCII chunk does.
        initWithDataEncoding: (data, _code) =>
          /^[\n -~]*$/.test(open(data, "NSData")) ? wrap(open(data)) : box("nil"),
      }),
    },
    NSFileHandle: {
      fileHandleWithStandardInput: strict("stdin", {
        get availableData() {
          const chunk = io.read();
          return box("NSData", chunk, { length: String(chunk.length) });
        },
      }),
      fileHandleWithStandardOutput: strict("stdout", { writeData: (data) => io.write(open(data, "NSData")) }),
    },
  };

  const $ = new Proxy(wrap, {
    apply: (_target, _this, [value]) =>
      [value].flat().every((one) => typeof one === "string")
        ? wrap(value)
        : refuse("$() of something but text"),
    get: (_target, name) =>
      bound[name] ??
        (imported.has("Foundation") && classes[name]
          ? strict(name, classes[name])
          : refuse(`$.${name} is unknown`)),
  });

  const ObjC = strict("ObjC", {
    import: (framework) => imported.add(framework),
    bindFunction(name, [result, args]) {
      if (name.startsWith("_") && !scene.hasWindowIds) throw new Error("symbol not found");
      if (name.includes("AX") && !imported.has("ApplicationServices")) refuse(`${name} is not loaded`);
      const types = [result, ...args].map((type) => type.replace(" *", "*"));
      if (types.join(", ") !== HEADERS[name]) refuse(`${name} is not ${types.join(", ")}`);
      bound[name] = (...given) =>
        given.length === args.length && given.every((one, position) => fits(types[position + 1], one))
          ? functions[name](...given)
          : refuse(`${name} was called with the wrong arguments`);
    },
    unwrap: (object) =>
      ["CFString", "CFNumber", "CFBoolean", "nil"].includes(boxes.get(object)?.type) ? open(object) : object,
  });

  function Ref() {
    const state = {};
    const ref = new Proxy({}, {
      get: (_target, key) => key === "0" && "value" in state ? state.value : refuse("an unset Ref was read"),
    });
    refs.set(ref, state);
    return ref;
  }

  return { $, ObjC, Ref };
}

function fromBase64(text) {
  try {
    return Uint8Array.fromBase64(text, { lastChunkHandling: "strict" });
  } catch {
    return undefined;
  }
}
