/// <reference types="@types/chrome" />

/** Safari's `browser` and Chrome's `chrome` agree on all that is used here. */
export const api: typeof chrome = (globalThis as { browser?: typeof chrome }).browser?.runtime
  ? (globalThis as unknown as { browser: typeof chrome }).browser
  : chrome;
