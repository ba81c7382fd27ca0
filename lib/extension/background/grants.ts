import { api } from "../api.ts";
import { siteOf } from "../site.ts";
import { Failure } from "./failure.ts";
import { persistent, save, session } from "./store.ts";

/** Stands in for about:blank, which no extension may script. */
export const BLANK = api.runtime.getURL("blank.html");
/** A frame with such an address holds what its parent wrote. */
export const WRITTEN = /^(about:(blank|srcdoc)|data:|javascript:|blob:null|$)/;
const MOST_REQUESTS = 12;

export function isGranted(site: string | undefined): site is string {
  return site === BLANK || (site !== undefined && persistent.sites.includes(site));
}

/** Like `siteOf`, but the extension's own blank page counts too. */
export function placeOf(address = ""): string | undefined {
  return address === BLANK ? BLANK : siteOf(address);
}

/** Puts the site before the person, and returns the refusal for the agent. */
export function askFor(site: string | undefined, isFrame = false): Failure {
  const known = session.requests.find((request) => request.site === site);
  // Adverts' frames must not crowd out a page that the agent wants.
  const hasRoom = session.requests.filter((request) => request.isFrame === isFrame).length < MOST_REQUESTS;
  if (known?.isFrame && !isFrame) {
    known.isFrame = false;
    save();
  } else if (site && !known && hasRoom) {
    session.requests.push({ site, isFrame });
    save();
  }
  return new Failure(site ? "site_not_granted" : "unscriptable");
}

export function decide(site: string, isAllowed: boolean): Promise<void> {
  session.requests = session.requests.filter((request) => request.site !== site);
  persistent.sites = persistent.sites.filter((other) => other !== site);
  if (isAllowed && siteOf(site) === site) persistent.sites.push(site);
  return save();
}
