import { TO_TEXT } from "../chromium/evaluate.ts";

/**
 * A program that runs `js` in whichever form it is written, and gives its value as text. A form is chosen by
 * compiling it, so that nothing runs twice.
 */
export function programFor(js: string): string {
  const expression = `(async () => (${js.replace(/;\s*$/, "")}\n))()`;
  const body = `(async () => {${js}\n})()`;
  // Only as a script do statements have a value. It is compiled behind a throw, which keeps it from running.
  const forms = [expression, `{${js}\n}`, body];
  return `(async () => {
    const compiles = (form) => {
      try { (0, eval)("throw 0;" + form); } catch (error) { return error === 0; }
    };
    const forms = ${JSON.stringify(forms)};
    return (${TO_TEXT}).call(await (0, eval)(forms.find(compiles) ?? forms.at(-1)));
  })()`;
}
