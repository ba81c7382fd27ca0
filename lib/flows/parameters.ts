// `${name}` in the strings of a step. A value is put in once, and is only ever text.
import { BadFlow } from "./format.ts";

export type Path = (string | number)[];

const NAME = /^[\p{L}\p{N}_-]+$/u;
const REFERENCE = /\$\{([^{}]*)(\}?)/g;
const DEEPEST = 8;

/** A copy of the arguments, with each string replaced. */
export function mapStrings<T>(value: T, replace: (text: string, path: Path) => string, path: Path = []): T {
  if (typeof value === "string") return replace(value, path) as T;
  if (typeof value !== "object" || value === null || path.length > DEEPEST) return value;
  const inner = (item: unknown, key: string | number) => mapStrings(item, replace, [...path, key]);
  if (Array.isArray(value)) return value.map(inner) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item, key)])) as T;
}

/** Text in which nothing is taken for a parameter. */
export function literal(text: string): string {
  return text.replaceAll("${", () => "${$}{");
}

export function parseParameters(words: string[]): Map<string, string> {
  const values = new Map<string, string>();
  for (const [position, word] of words.entries()) {
    const [name = "", value] = word.split(/=(.*)/s);
    // The word is not quoted, because it may be half of a password.
    if (value === undefined || !NAME.test(name)) {
      throw new BadFlow(`parameter ${position + 1} is not written as name=value`);
    }
    if (values.has(name)) throw new BadFlow(`the parameter ${name} is given twice`);
    values.set(name, value);
  }
  return values;
}

export function parametersIn(text: string): string[] {
  return [...text.matchAll(REFERENCE)].flatMap(([, name, end]) => {
    if (end && name === "$") return [];
    if (end && NAME.test(name!)) return [name!];
    throw new BadFlow("a parameter is ${name}, of letters, digits, _ and -. For a plain ${, write ${$}{");
  });
}

/** `argument` is the name of the argument that the text is for. */
export function fillIn(text: string, argument: string, values: Map<string, string>): string {
  return text.replace(REFERENCE, (_, name: string, _end, offset: number) => {
    if (name === "$") return "$";
    const value = values.get(name)!.toWellFormed();
    if (argument === "js") {
      throw new BadFlow("a script takes no parameter, which would run as code. For a plain ${, write ${$}{");
    }
    if (argument === "selector") return forSelector(value);
    return argument === "url" ? forAddress(value, text.slice(0, offset)) : value;
  });
}

/** These escapes hold both inside quotes and in a name. */
function forSelector(value: string): string {
  return value.replace(
    /[^\w\u0080-\u{10ffff}-]/gu,
    (char) => `\\${char < " " ? `${char.charCodeAt(0).toString(16)} ` : char}`,
  );
}

/** At the start, a value is the address or its base. Later it is one part: a host, a segment or a query's value. */
function forAddress(value: string, before: string): string {
  if (!before) return value;
  // A host may have a port, and a user a password.
  if (/^\w+:\/\/$/.test(before)) return encodeURIComponent(value).replace("%3A", ":");
  if (/^\.\.?$/.test(value) && !/[?#]/.test(before)) {
    throw new BadFlow("a value of dots would leave the path");
  }
  return encodeURIComponent(value);
}
