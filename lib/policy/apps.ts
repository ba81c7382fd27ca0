import { basename } from "node:path";

/** What is known of a process. A window's owner that is no app has only a name. */
export interface AppFacts {
  name: string;
  bundleId?: string;
  path?: string;
}

/** Why an app is closed to input, whatever `force` says. */
export type Shield = "prompt" | "settings" | "host" | "denied" | "phone";

export const MIRRORING_ID = "com.apple.ScreenContinuity";

/** Bundle ids after `com.apple.`, each with its process name. noracu's dialog is a UserNotificationCenter alert. */
const PROMPTS = Object.entries({
  SecurityAgent: "SecurityAgent",
  "LocalAuthentication.UIAgent": "coreautha",
  LocalAuthenticationRemoteService: "LocalAuthenticationRemoteService",
  UserNotificationCenter: "UserNotificationCenter",
  "accessibility.universalAccessAuthWarn": "universalAccessAuthWarn",
  "coreservices.uiagent": "CoreServicesUIAgent",
  loginwindow: "loginwindow",
  "ScreenSaver.Engine": "ScreenSaverEngine",
}).flatMap(([id, name]) => [`com.apple.${id}`, name]);

/** System Settings, and the extensions that each draw one of its panes. */
const SETTINGS = /^com\.apple\.(systempreferences|preference|.*settings)/i;
/**
 * Panes that grant nothing and hold no secret. Keyboard, Language and Accessibility are left out: they could
 * rename the chords and menu items that other guards know, or add another way to send keys.
 */
const ORDINARY_PANES =
  "Appearance Battery ControlCenter Desktop Displays Focus Mouse Notifications Print-Scan"
    .split(" ").concat("Sound", "Spotlight", "Trackpad", "Wallpaper").map((name) =>
      `${name}-Settings.extension`
    )
    .concat("BluetoothSettings", "systempreferences.GeneralSettings").map((id) => `com.apple.${id}`);

const SESSION = ["finder", "dock", "systemuiserver", "controlcenter", "notificationcenterui", "WindowManager"]
  .concat("Spotlight", "TextInputMenuAgent", "wallpaper.agent", "loginwindow").map((id) => `com.apple.${id}`);

const CHROME_FAMILY =
  /^(com\.google\.chrome|org\.chromium\.|com\.microsoft\.edgemac|com\.brave\.|com\.vivaldi\.|com\.operasoftware\.|company\.thebrowser\.)/i;

export function shieldOf(app: AppFacts, hosts: AppFacts[], denyApps: string[]): Shield | undefined {
  const isAny = (names: (string | undefined)[]) => names.some((name) => name && belongsTo(app, name));
  if (isAny(PROMPTS) || app.name.startsWith("noracu-helper")) return "prompt";
  if (isAny(denyApps)) return "denied";
  if (isAny(hosts.flatMap((host) => [host.path, host.bundleId ?? host.name]))) return "host";
  if (isSettings(app)) return "settings";
  if (isAny([MIRRORING_ID])) return "phone";
}

export function isSettings(app: AppFacts): boolean {
  return SETTINGS.test(app.bundleId ?? "") || belongsTo(app, "System Settings");
}

export function isOrdinaryPane({ bundleId = "" }: AppFacts): boolean {
  return ORDINARY_PANES.includes(bundleId);
}

/** Part of the login session, which is never quit. */
export function isSessionProcess(app: AppFacts): boolean {
  return SESSION.some((id) => belongsTo(app, id));
}

export function isChromeFamily({ bundleId = "" }: AppFacts): boolean {
  return CHROME_FAMILY.test(bundleId);
}

/** Chrome, Electron and CEF each name their framework so. */
export function embedsChromium({ frameworks }: { frameworks: string[] }): boolean {
  return frameworks.some((name) => / Framework\.framework$/.test(name));
}

/** Can hold noracu's extension. */
export function isBrowser(app: AppFacts): boolean {
  return isChromeFamily(app) || /^com\.apple\.Safari/i.test(app.bundleId ?? "");
}

/** Whether `name` is the app's name, file name, bundle id or path. */
export function isNamed(app: AppFacts, name: string): boolean {
  const own = [app.name, app.bundleId, app.path, app.path && basename(app.path)];
  return own.some((one) => one && plain(one) === plain(name));
}

/** Also true of the helpers inside that app's bundle, which draw some of its windows. */
function belongsTo(app: AppFacts, name: string): boolean {
  const bundle = `/${plain(name)}.app/`.replace(/^\/\//, "/");
  return isNamed(app, name) || Boolean(app.path && folded(app.path).includes(bundle)) ||
    (name.includes(".") && Boolean(app.bundleId && folded(app.bundleId).startsWith(`${plain(name)}.`)));
}

function plain(name: string): string {
  return folded(name).replace(/\/+$/, "").replace(/\.app$/, "");
}

/** File names are decomposed, and some apps put a direction mark before their name. */
function folded(text: string): string {
  return text.normalize("NFKC").replace(/\p{Cf}/gu, "").trim().toLowerCase();
}
