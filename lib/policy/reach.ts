import { ToolError } from "../core/errors.ts";
import { type Zone, zoneOfHost } from "./addresses.ts";
import { hostOf, matchesHost } from "./hosts.ts";
import type { Settings } from "./settings.ts";

/** How places are classed. Tests class their own loopback servers as public or forbidden. */
export interface Geography {
  ofUrl(url: URL): Zone;
  ofAddress(address: string, port: number): Zone;
}

const BY_HOST: Geography = { ofUrl: (url) => zoneOfHost(url.hostname), ofAddress: zoneOfHost };

const WEB = new Set(["http:", "https:", "ws:", "wss:"]);
const FORBIDDEN = "link-local and cloud-metadata addresses are never loaded";
const NOT_OPENED =
  "a public page may not send the browser to a local address that you have not opened yourself";

/** Where the browser may go. Each `why…` method gives the reason for a refusal, or undefined to allow. */
export class Reach {
  #opened = new Set<string>();
  #seenPublic = new Set<string>();

  constructor(readonly settings: Settings, private readonly geography = BY_HOST) {}

  /** Reads an address as people type it, and refuses one that may not load. */
  resolve(typed: string): URL {
    const url = parseAddress(typed);
    if (!url) {
      throw new ToolError(
        "invalid_arguments",
        "url is not an address. Write it like https://example.com/page.",
      );
    }
    const why = this.whyNotPage(url);
    if (why) throw new ToolError("policy_denied", `${why}.`);
    return url;
  }

  /** The agent chose this origin itself, so pages may lead back to it, as a sign-in does. */
  noteOpened(url: URL): void {
    this.#opened.add(placeOf(url));
  }

  /** For a document. A frame may also hold what its parent wrote into it. */
  whyNotPage(url: URL, isFrame = false): string | undefined {
    if (url.protocol === "about:" && (url.pathname === "blank" || (isFrame && url.pathname === "srcdoc"))) {
      return undefined;
    }
    if (
      isFrame &&
      (url.protocol === "data:" || url.protocol === "javascript:" || url.href.startsWith("blob:null/"))
    ) return undefined;
    if (url.protocol === "file:") {
      return this.settings.allowFileUrl
        ? undefined
        : "file: pages are off. The person can set NORACU_ALLOW_FILE_URL=1";
    }
    const origin = url.protocol === "blob:" ? URL.parse(url.pathname) : url;
    if (origin?.protocol !== "http:" && origin?.protocol !== "https:") {
      return "only http, https and about:blank pages load";
    }
    return this.#whyNotHost(origin);
  }

  /** For any request. `from` is the zone of the page, or of the redirect, that asks for it. */
  whyNotRequest(url: URL, from: Zone): string | undefined {
    if (!WEB.has(url.protocol)) return url.protocol === "file:" ? this.whyNotPage(url) : undefined;
    const isTrespass = from !== "local" && this.zoneOf(url) === "local" && !this.#isWelcome(url);
    return this.#whyNotHost(url) ?? (isTrespass ? NOT_OPENED : undefined);
  }

  /** For a document that has arrived: its name may have resolved to anywhere. `from` is the address zone of its source. */
  whyNotArrival(url: URL, address: string, port: number, from: Zone): string | undefined {
    const zone = this.geography.ofAddress(address, port);
    if (zone === "forbidden") return FORBIDDEN;
    if (zone === "public") this.#seenPublic.add(placeOf(url));
    if (zone === "public" || this.zoneOf(url) === "local" || this.#isListed(url)) return undefined;
    if (this.#seenPublic.has(placeOf(url))) return "a public name now resolves to a local address";
    return from === "local" || this.#opened.has(placeOf(url)) ? undefined : NOT_OPENED;
  }

  zoneOf(url: URL): Zone {
    const origin = url.protocol === "blob:" ? URL.parse(url.pathname) : url;
    if (origin?.protocol === "file:") return "local";
    return origin && WEB.has(origin.protocol) ? this.geography.ofUrl(origin) : "public";
  }

  zoneOfAddress(address: string, port: number): Zone {
    return this.geography.ofAddress(address, port);
  }

  #whyNotHost(url: URL): string | undefined {
    const { allowHosts, denyHosts } = this.settings;
    if (this.zoneOf(url) === "forbidden") return FORBIDDEN;
    if (matchesHost(denyHosts, hostOf(url))) return "NORACU_DENY_HOSTS names that host";
    return allowHosts && !this.#isListed(url) ? "NORACU_ALLOW_HOSTS does not name that host" : undefined;
  }

  #isListed(url: URL): boolean {
    return matchesHost(this.settings.allowHosts ?? [], hostOf(url));
  }

  #isWelcome(url: URL): boolean {
    return this.#opened.has(placeOf(url)) || this.#isListed(url);
  }
}

/** An origin, counting a WebSocket as part of the site that serves it. */
function placeOf(url: URL): string {
  return url.origin.replace(/^ws/, "http");
}

function parseAddress(typed: string): URL | null {
  const text = typed.trim().replace(/^<(.*)>$/, "$1").replace(/[\t\n\r]/g, "");
  // In `localhost:3000` the colon starts a port.
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))|^(?:javascript|data|file|blob|about|tel|sms):/i
    .test(text);
  if (hasScheme) return URL.parse(text);
  const plain = /^\/(?!\/)|^[^/?#]*\s/.test(text) ? null : URL.parse(`http://${text.replace(/^\/\//, "")}`);
  // Servers on this machine or network seldom have a certificate.
  return plain && zoneOfHost(plain.hostname) === "public"
    ? URL.parse(`https://${text.replace(/^\/\//, "")}`)
    : plain;
}
