/** Not `node:readline`, which also breaks at U+2028, and JSON leaves that unescaped. */
export async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<string, void> {
  let start = "";
  for await (const chunk of chunks) {
    const lines = chunk.split("\n");
    lines[0] = start + lines[0];
    start = lines.pop()!;
    yield* lines;
  }
}
