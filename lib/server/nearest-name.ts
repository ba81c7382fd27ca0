import { distance } from "fastest-levenshtein";

/** The tool that was most likely meant. Models misspell a name, drop its layer, or use another server's longer one. */
export function nearestName(asked: string, names: string[]): string {
  const plain = asked.replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase().replace(/[^a-z]+/g, "_");
  function cost(name: string): number {
    const verb = name.slice(name.indexOf("_") + 1);
    const edits = Math.min(distance(plain, name), distance(plain, verb));
    return `_${plain}_`.includes(`_${verb}_`) ? edits / 10 : edits;
  }
  return names.reduce((best, name) => cost(name) < cost(best) ? name : best);
}
