// Tells the agent what a script has put on the clipboard.
import { send, SIGNALS } from "./signals.ts";
import { wrap } from "./wrap.ts";

export function reportCopying(): void {
  const tell = (text: unknown) => send(SIGNALS.copied, String(text));
  wrap(
    globalThis.Clipboard?.prototype,
    "writeText",
    (proceed, [text]) => proceed().then(() => void tell(text)),
  );
  wrap(globalThis.Clipboard?.prototype, "write", (proceed, [items]) =>
    proceed().then(async () => {
      const item: ClipboardItem | undefined = items[0];
      tell(item?.types.includes("text/plain") ? await (await item.getType("text/plain")).text() : "");
    }));
}
