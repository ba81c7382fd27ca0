/** `RegExp.escape`, which the browsers that run the page agent may be too old to have. */
export function escapePattern(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}/]/g, "\\$&");
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** UTF-16 if it begins with that byte order mark, as some Windows programs write. Otherwise UTF-8. */
export function decodeText(bytes: Uint8Array, options?: TextDecoderOptions): string {
  const mark = bytes[0]! << 8 | bytes[1]!;
  return new TextDecoder(mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8", options)
    .decode(bytes);
}
