import { BlockList, isIP } from "node:net";

/** `local` is this machine and its private networks. `forbidden` is link-local and cloud metadata. */
export type Zone = "public" | "local" | "forbidden";

const FORBIDDEN_RANGES = [
  "169.254.0.0/16",
  "fe80::/10",
  // Metadata services outside the link-local range: Alibaba, Azure, Oracle, AWS and Google.
  "100.100.100.200/32",
  "168.63.129.16/32",
  "192.0.0.192/32",
  "fd00:ec2::/32",
  "fd20:ce::254/128",
];
const LOCAL_RANGES =
  "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 172.16.0.0/12 192.168.0.0/16 ::/127 fc00::/7 fec0::/10"
    .split(" ");

const FORBIDDEN_NAMES = [
  "metadata",
  "metadata.google.internal",
  "metadata.goog",
  "instance-data",
  "instance-data.ec2.internal",
  "metadata.tencentyun.com",
];
export const LOCAL_SUFFIXES = ["localhost", "local", "internal", "lan", "home.arpa"];

/** The forbidden hosts as wildcards over canonical host names, for a browser's own resolver. */
export const FORBIDDEN_WILDCARDS = [
  ...FORBIDDEN_NAMES,
  ..."169.254.* 100.100.100.200 168.63.129.16 192.0.0.192 fe8?:* fe9?:* fea?:* feb?:* fd00:ec2:* fd20:ce::254"
    .split(" "),
  ..."::ffff:a9fe:* ::a9fe:* 64:ff9b::a9fe:* 2002:a9fe:*".split(" "),
];

/** Wildcards over whole URLs that cover every address literal and suffix that is not public, and a little more. */
export const NON_PUBLIC_URL_WILDCARDS = [
  ..."0. 10. 100. 127. 168.63. 169.254. 172. 192. [ *@ localhost".split(" ").map((start) => `*://${start}*`),
  ...LOCAL_SUFFIXES.flatMap((suffix) => ["/", ":", "./", ".:"].map((end) => `*://*.${suffix}${end}*`)),
];

let last: { host: string; zone: Zone } | undefined;
let lists: Record<"forbidden" | "local", BlockList> | undefined;

/** `host` is spelled as a parsed URL spells it, which already folds decimal, octal and hex addresses into one form. */
export function zoneOfHost(host: string): Zone {
  // Judging an address takes as long as a request to a page, whose every answer is judged.
  if (last?.host !== host) last = { host, zone: classify(host) };
  return last.zone;
}

function classify(host: string): Zone {
  const bare = host.replace(/^\[|\]$/g, "").replace(/\.+$/, "");
  if (!isIP(bare)) {
    if (FORBIDDEN_NAMES.includes(bare)) return "forbidden";
    return !bare.includes(".") || LOCAL_SUFFIXES.some((suffix) => bare.endsWith(`.${suffix}`))
      ? "local"
      : "public";
  }
  lists ??= { forbidden: blockList(FORBIDDEN_RANGES), local: blockList(LOCAL_RANGES) };
  const address = embeddedIPv4(bare) ?? bare;
  const family = familyOf(address);
  return lists.forbidden.check(address, family)
    ? "forbidden"
    : lists.local.check(address, family)
    ? "local"
    : "public";
}

/** IPv6 has several ways to wrap an IPv4 address: mapped, compatible, NAT64 and 6to4. */
function embeddedIPv4(address: string): string | undefined {
  const canonical = address.includes(":") && URL.parse(`http://[${address}]`)?.hostname.slice(1, -1);
  const groups = canonical &&
    (/^(?:::ffff:(?:0:)?|64:ff9b::|::)([\da-f]+):([\da-f]+)$/.exec(canonical) ??
      /^2002:([\da-f]+):([\da-f]*):/.exec(canonical));
  if (!groups) return undefined;
  return groups.slice(1).map((group) => parseInt(group || "0", 16)).flatMap((half) => [half >> 8, half & 255])
    .join(".");
}

function blockList(ranges: string[]): BlockList {
  const list = new BlockList();
  for (const [address, bits] of ranges.map((range) => range.split("/"))) {
    list.addSubnet(address!, Number(bits), familyOf(address!));
  }
  return list;
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return address.includes(":") ? "ipv6" : "ipv4";
}
