import { messageOf, ToolError } from "../../core/errors.ts";
import { DocumentGone, type Tab } from "../driver.ts";
import type { Session } from "./connection.ts";

const LONGEST_VALUE = 1_000_000;

/** Runs in the page, on the script's value. A function is called, as models often send one. */
export const TO_TEXT = `async function () {
  "use strict";
  const value = await (typeof this === "function" ? this() : this);
  const plain = (_, part) =>
    part instanceof Node ? "<" + part.nodeName.toLowerCase() + ">"
    : part instanceof Map || part instanceof Set || part instanceof NodeList ? [...part]
    : typeof part === "bigint" || part instanceof Error ? String(part) : part;
  return (typeof value === "string" ? value : JSON.stringify(value, plain) ?? String(value)).slice(0, ${LONGEST_VALUE});
}`;

/** Takes an expression, statements, a function, or a function's body with `return`. `await` works in each. */
export async function evaluateIn(session: Session, js: string): ReturnType<Tab["evaluate"]> {
  const objectGroup = "evaluate";
  const run = (expression: string) =>
    session.send("Runtime.evaluate", {
      expression,
      objectGroup,
      replMode: true,
      awaitPromise: true,
      timeout: 25_000,
    });
  try {
    let { result, exceptionDetails } = await run(/^\s*(async\s+)?function\s*\(/.test(js) ? `(${js})` : js);
    if (/^SyntaxError: Illegal return/.test(exceptionDetails?.exception?.description ?? "")) {
      ({ result, exceptionDetails } = await run(`(async () => {${js}\n})`));
    }
    if (!exceptionDetails && result.objectId) {
      ({ result, exceptionDetails } = await session.send("Runtime.callFunctionOn", {
        objectId: result.objectId,
        functionDeclaration: TO_TEXT,
        awaitPromise: true,
      }));
    }
    const { exception, text } = exceptionDetails ?? {};
    if (exceptionDetails) return { thrown: exception?.description ?? String(exception?.value ?? text) };
    return { value: String(result.unserializableValue ?? result.value).slice(0, LONGEST_VALUE) };
  } catch (error) {
    if (error instanceof ToolError && !(error instanceof DocumentGone)) throw error;
    return error instanceof DocumentGone || /navigated|destroyed|Cannot find context/.test(messageOf(error))
      ? { value: "undefined" }
      : { thrown: messageOf(error) };
  } finally {
    session.send("Runtime.releaseObjectGroup", { objectGroup }).catch(() => {});
  }
}
