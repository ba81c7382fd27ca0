// What the parts of a tab in the person's browser need of that tab, and what it needs of its driver.
import type { TabEvent } from "../../extension/protocol.ts";
import type { Services } from "../../loop/services.ts";
import type { Reach } from "../../policy/reach.ts";
import type { Arrivals } from "../arrivals.ts";
import type { Session } from "../chromium/connection.ts";
import type { Input, Tab } from "../driver.ts";
import type { DialogAnswer } from "../tab-state.ts";
import type { Profile } from "./profile.ts";

export interface TabOwner {
  readonly arrivals: Arrivals;
  readonly reach: Reach;
  readonly services: Services;
  /** Advice for a page that insists on real input. */
  readonly realInput: string;
  openTab(
    toVisit?: URL,
    profile?: Profile,
  ): Promise<Tab & { main: { run(method: "untilLoaded"): Promise<unknown> } }>;
  untilNewTab(): Promise<void>;
  welcome(url: URL): Promise<void>;
}

export interface TabDebugger {
  readonly session: Session;
  readonly input: Input;
  readonly inputsSent: number;
  keepBody(requestId: string, base64: string): void;
}

export interface OwnedTab extends Pick<Tab, "state" | "summary"> {
  readonly id: number;
  readonly driver: TabOwner;
  readonly profile: Profile;
  /** By the key of each `FramePlace`, since finding a frame takes several requests. */
  readonly frameIds: Map<string, number>;
  /** Present while Chrome's debugger is attached. */
  readonly devtools?: TabDebugger;
  readonly lastArmed?: DialogAnswer;
  /** It shows the browser's own error page. */
  hasFailed: boolean;
  hasHadInput: boolean;
  hear(event: TabEvent): void;
  armDialog(): Promise<void>;
  retryDebugger(): Promise<void>;
  requireLoaded(): void;
}
