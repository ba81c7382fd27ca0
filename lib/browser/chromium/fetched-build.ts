// The build of Chromium that goes with this Playwright: where it is kept, and where it comes from.
import { loadPlaywright } from "./playwright.ts";

/** Playwright's API does not tell it, so a test holds this and the address to what its command line says. */
export const FETCHED_VERSION = "161.0.8219.4";

/** `inside` leads from the build's folder in Playwright's cache to its program. */
export function fetchedBuild(): { folder: string; inside: string; url: string } {
  const [, folder, inside] = /^(.*\/chromium-\d+)\/(.*)$/.exec(loadPlaywright().chromium.executablePath())!;
  const archive = inside!.split("/", 1)[0]!;
  const host = Deno.env.get("PLAYWRIGHT_CHROMIUM_DOWNLOAD_HOST") ||
    Deno.env.get("PLAYWRIGHT_DOWNLOAD_HOST") ||
    "https://cdn.playwright.dev";
  const platform = archive.replace(/^chrome-/, "");
  return {
    folder: folder!,
    inside: inside!,
    url: `${host}/builds/cft/${FETCHED_VERSION}/${platform}/${archive}.zip`,
  };
}
