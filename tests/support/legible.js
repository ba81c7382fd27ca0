import { Buffer } from "node:buffer";
import { NORACU } from "./client.js";

/** What OCR can read in a reply's picture. */
export async function textIn({ data }) {
  const path = await Deno.makeTempFile({ suffix: ".jpg" });
  await Deno.writeFile(path, Buffer.from(data, "base64"));
  const { stdout } = await new Deno.Command(NORACU, { args: ["ocr", path] }).output();
  await Deno.remove(path);
  return new TextDecoder().decode(stdout);
}
