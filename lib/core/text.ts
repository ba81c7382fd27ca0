/** `RegExp.escape`, which the browsers that run the page agent may be too old to have. */
export function escapePattern(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}/]/g, "\\$&");
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}
