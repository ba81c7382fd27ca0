// What has lately happened in each controlled tab. None of it needs to outlast a suspension.
export interface FrameDetails {
  url: string;
  parentFrameId: number;
  documentId?: string;
}

/** The window with the focus, if the browser has it, and the tab in front of each window. */
export interface Focus {
  window?: number;
  fronts: Map<number, number>;
}

export interface Progress {
  /** By frame id. A stale entry is harmless: each message names its document, so it cannot reach another. */
  frames: Map<number, FrameDetails>;
  /** Those under way, by document. */
  injections: Map<unknown, Promise<unknown>>;
  /** The navigation under way. */
  pending?: { url: string };
  /** How often the browser has told of the start or end of a navigation. */
  moves: number;
  documentId?: string;
  hasFailed?: boolean;
  isTraversing?: boolean;
  committedAt?: number;
  /** When the agent last began a navigation, or let one go on. */
  steeredAt?: number;
  inputAt?: number;
  /** Where the person was at that input. */
  focus?: Focus;
  detachedAt?: number;
  /** Requests wait for this, since one could lift a mask. */
  picturing?: Promise<unknown>;
  lastGranted?: string;
  /** When a frame last loaded a site that is not granted. */
  closedFrameAt?: number;
}

const progress = new Map<number, Progress>();

export function progressOf(tab: number): Progress {
  if (!progress.has(tab)) progress.set(tab, { frames: new Map(), injections: new Map(), moves: 0 });
  return progress.get(tab)!;
}

export function forgetProgress(tab: number): void {
  progress.delete(tab);
}
