// What has lately happened in each controlled tab. None of it needs to outlast a suspension.
export interface Progress {
  /** Stands for the navigation under way. */
  pending?: object;
  documentId?: string;
  hasFailed?: boolean;
  isTraversing?: boolean;
  inputAt?: number;
  lastGranted?: string;
  /** When a frame last loaded a site that is not granted. */
  closedFrameAt?: number;
}

const progress = new Map<number, Progress>();

export function progressOf(tab: number): Progress {
  if (!progress.has(tab)) progress.set(tab, {});
  return progress.get(tab)!;
}

export function forgetProgress(tab: number): void {
  progress.delete(tab);
}
