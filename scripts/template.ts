/** The text of a file in packaging/, with each `{{key}}` replaced. */
export function fill(template: string, values: Map<string, string>): string {
  return Deno.readTextFileSync(template).replace(/\{\{(.+?)\}\}/g, (_, key: string) => {
    if (!values.has(key)) throw new Error(`${template} asks for an unknown value: ${key}`);
    return values.get(key)!;
  });
}
