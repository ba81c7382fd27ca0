/** A host as URLs spell it after parsing (lower case, punycode, plain IP), or `*.` and such a host. */
export type HostPattern = string;

export function parseHostPattern(entry: string): HostPattern {
  const wildcard = entry.startsWith("*.") ? "*." : "";
  const bare = entry.slice(wildcard.length).replace(/^https?:\/\/([^/]+)\/?$/i, "$1");
  const host = /^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(bare) ? `[${bare}]` : bare;
  const url = /^(\[.*\]|[^\s/:?#@*\\]+)$/.test(host) ? URL.parse(`http://${host}`) : null;
  if (!url || !/^[\w.:[\]-]+$/.test(url.hostname) || url.hostname.startsWith(".")) {
    throw new Error(`${entry} is not a host; write example.com or *.example.com, with no port or path`);
  }
  return wildcard + hostOf(url);
}

/** A trailing dot names the same host, so it must not slip past a list. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/\.+$/, "");
}

/** `*.example.com` covers every subdomain, but not example.com itself. */
export function matchesHost(patterns: HostPattern[], host: string): boolean {
  return patterns.some((pattern) =>
    pattern.startsWith("*.") ? host.endsWith(pattern.slice(1)) : host === pattern
  );
}
