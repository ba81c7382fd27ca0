import type { Exit } from "../../core/child.ts";
import type { Reach } from "../../policy/reach.ts";

export interface ChromiumOptions {
  reach: Reach;
  notes: string[];
  /** The size of tabs that have no window. */
  viewport?: { width: number; height: number };
  sharesClipboard: boolean;
  /** False for an app that was only attached to, whose permissions are left alone. */
  isOwn: boolean;
  /** How the process ended, if noracu started it. */
  exit?(): Promise<Exit>;
  /** A folder for unfinished downloads. Without one, the browser keeps its downloads. */
  scratch?: string;
  close(): Promise<void>;
}
