/** What a grant names: the origin of a web address. Nothing else can be granted. */
export function siteOf(address = ""): string | undefined {
  const origin = URL.parse(address)?.origin;
  return origin && /^https?:/.test(origin) ? origin : undefined;
}
