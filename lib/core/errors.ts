import type { Line } from "./content.ts";

export const ERROR_CODES = [
  "invalid_arguments",
  "read_only",
  "stopped",
  "policy_denied",
  "not_approved",
  "secret_unavailable",
  "eval_disabled",
  "unsupported_platform",
  "layer_disabled",
  "permission_missing",
  "home_unusable",
  "timeout",
  "cancelled",
  "cursor_expired",
  "internal_error",
  "element_no_longer_valid",
  "element_not_found",
  "ambiguous_target",
  "occluded",
  "not_actionable",
  "dialog_open",
  "page_unresponsive",
  "page_crashed",
  "navigation_failed",
  "script_failed",
  "unreadable_file",
  "save_failed",
  "browser_not_found",
  "launch_failed",
  "browser_closed",
  "bridge_not_connected",
  "site_not_granted",
  "app_not_found",
  "ambiguous_app",
  "focus_lost",
  "user_active",
  "notification_not_found",
  "mirror_not_live",
  "mirror_state_unknown",
  "menu_unknown",
  "expect_not_met",
  "capture_failed",
  "type_not_confirmed",
  "open_not_confirmed",
] as const;

export type ErrorCode = typeof ERROR_CODES[number];

export interface ErrorExtras {
  /** Anything that came from a page, app or phone. It is shown inside the fence. */
  details?: Line[];
  cause?: unknown;
}

/** A failure for the model to read. The message is noracu's own words: what happened, and what to do next. */
export class ToolError extends Error {
  readonly details: Line[];

  constructor(readonly code: ErrorCode, message: string, extras: ErrorExtras = {}) {
    super(message, { cause: extras.cause });
    this.details = extras.details ?? [];
  }
}

/** A refusal from inside a piece of input, before any of that piece went out. */
export class NotSent extends ToolError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For `catch`: gives `value` for a failure with one of the codes, and passes any other on. */
export function onCode<const T>(codes: ErrorCode[], value: T): (error: unknown) => T {
  return (error) => {
    if (error instanceof ToolError && codes.includes(error.code)) return value;
    throw error;
  };
}
