import { ToolError } from "../../core/errors.ts";
import type { Emulated } from "../driver.ts";
import type { Session } from "./connection.ts";
import { loadPlaywright } from "./playwright.ts";

type Device = ReturnType<typeof loadPlaywright>["devices"][string];
type Size = { width: number; height: number };

/** The size, device and colour scheme that a tab pretends to have. */
export class Emulation {
  #device?: Device;
  /** The size that the tab has without a device. None leaves it to the window. */
  #size?: Size;
  /** Each frame of another site has a user agent of its own. */
  #sessions = new Set<Session>();

  constructor(private readonly session: Session) {}

  follow(session: Session): void {
    this.#sessions.add(session);
    session.on("close", () => this.#sessions.delete(session));
    if (this.#device) this.#identify(session).catch(() => {});
  }

  /** A device keeps its other traits. */
  resize(size: Size): Promise<unknown> {
    return this.#setMetrics(this.#size = size);
  }

  async emulate(
    { device, colorScheme }: Emulated,
    setScheme: (scheme: Emulated["colorScheme"]) => Promise<unknown>,
  ): Promise<void> {
    const isReset = !device && !colorScheme;
    if (device || isReset) {
      this.#device = device ? deviceNamed(device) : undefined;
      await Promise.all([
        this.#setMetrics(this.#device?.viewport ?? this.#size),
        this.session.send("Emulation.setTouchEmulationEnabled", { enabled: this.#device?.hasTouch ?? false }),
        this.#identify(this.session),
        Promise.allSettled(this.#sessions.values().map((session) => this.#identify(session))),
      ]);
    }
    if (colorScheme || isReset) await setScheme(colorScheme);
  }

  #setMetrics(size?: Size): Promise<unknown> {
    if (!size) return this.session.send("Emulation.clearDeviceMetricsOverride");
    return this.session.send("Emulation.setDeviceMetricsOverride", {
      ...size,
      deviceScaleFactor: this.#device?.deviceScaleFactor ?? 0,
      mobile: this.#device?.isMobile ?? false,
    });
  }

  #identify(session: Session): Promise<unknown> {
    const { userAgent = "", isMobile: mobile = false, defaultBrowserType } = this.#device ?? {};
    const platform = /Android|Windows/.exec(userAgent)?.[0] ?? "";
    // Only Chromium's devices send client hints.
    const userAgentMetadata = defaultBrowserType === "chromium"
      ? { mobile, platform, platformVersion: "", architecture: "", model: "" }
      : undefined;
    return session.send("Emulation.setUserAgentOverride", { userAgent, userAgentMetadata });
  }
}

function deviceNamed(name: string): Device {
  const { devices } = loadPlaywright();
  const plain = (text: string) => text.toLowerCase().replace(/[^a-z\d+]/g, "");
  const found = Object.keys(devices).find((known) => plain(known) === plain(name));
  if (found) return devices[found]!;
  const upright = Object.keys(devices).filter((known) => !known.endsWith(" landscape"));
  const alike = upright.filter((known) => plain(known).startsWith(plain(name).slice(0, 4)));
  throw new ToolError(
    "invalid_arguments",
    `device is not a known name. Take one of these, a phone or tablet also with " landscape": ${
      (alike.length ? alike : upright).join(", ")
    }.`,
  );
}
