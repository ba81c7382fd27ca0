import { VERSION } from "../core/version.ts";
import { CHROME_KEY, type UserBrowser } from "./identity.ts";

export const ICON_SIZES = [16, 32, 48, 128, 512];

/** It declares no content script: a page gets one only once its tab is under control. */
export function manifestFor(browser: UserBrowser): object {
  const icons = Object.fromEntries(ICON_SIZES.map((size) => [size, `icon-${size}.png`]));
  const permissions = [
    "alarms",
    "nativeMessaging",
    "scripting",
    "storage",
    "tabs",
    "unlimitedStorage",
    "webNavigation",
  ];
  const common = {
    manifest_version: 3,
    name: "noracu",
    version: VERSION,
    description: "Lets an agent on this computer work in the tabs and on the sites that you allow.",
    icons,
    action: { default_title: "noracu", default_popup: "popup.html", default_icon: icons },
    host_permissions: ["<all_urls>"],
    content_security_policy: {
      extension_pages:
        "default-src 'self'; connect-src 'self' ws://127.0.0.1:* data:; frame-ancestors 'none'",
    },
  };
  // Safari cannot be relied on to keep a network rule to one tab, so it gets none.
  return browser === "safari"
    ? { ...common, permissions, background: { scripts: ["background.js"], persistent: false } }
    : {
      ...common,
      key: CHROME_KEY,
      minimum_chrome_version: "128",
      incognito: "not_allowed",
      externally_connectable: { ids: [] },
      permissions: [...permissions, "debugger", "declarativeNetRequest", "webRequest"],
      background: { service_worker: "background.js" },
    };
}
