/** Shorter than the silence that passes for a hung page. */
const PATIENCE_MS = 3_500;

/** The file that this document shows, from the cache or its address. It is empty if that fails, or past `largest` bytes. */
export async function fetchOwnFile(largest: number): Promise<{ size: number; base64: string }> {
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(location.href, { cache: "force-cache", redirect: "error", signal });
    const stated = Number(response.headers.get("content-length"));
    if (!response.ok || stated > largest) {
      return response.body!.cancel().then(() => ({ size: stated, base64: "" }));
    }
    const parts: BlobPart[] = [];
    for (let size = 0, stream = response.body!.getReader(), part; (part = (await stream.read()).value);) {
      if ((size += part.length) > largest) return stream.cancel().then(() => ({ size, base64: "" }));
      parts.push(part);
    }
    const file = new Blob(parts);
    const reader = new FileReader();
    await new Promise((resolve) => (reader.onloadend = resolve, reader.readAsDataURL(file)));
    const url = reader.result as string;
    return { size: file.size, base64: url.slice(url.lastIndexOf(",") + 1) };
  } catch {
    return { size: 0, base64: "" };
  }
}
