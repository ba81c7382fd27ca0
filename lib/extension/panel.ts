// Between the popup and the background script.
export interface PanelState {
  /** Why the tokens cannot be read, if so. */
  trouble?: string;
  servers: {
    key: string;
    label: string;
    isStopped: boolean;
    tabs: { id: number; title: string; site?: string }[];
  }[];
  requests: { site: string; isFrame: boolean }[];
  sites: string[];
  /** Tabs that some agent controls. */
  controlled: number[];
}

export type PanelAction =
  | { action: "grant" | "dismiss" | "revoke"; site: string }
  | { action: "share"; server: string; tab: number; site: string }
  | { action: "release"; tab: number }
  | { action: "stop" | "resume"; server: string };

export const PANEL_PORT = "popup";
