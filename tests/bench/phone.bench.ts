// Phone tools through MCP, on the simulated phone. Its captures are Chromium's, so a real Mac's times will differ.
import { quantile } from "../../lib/ocr/raster.ts";
import { launchChromium } from "../rigs/phone/chromium.js";
import { connectToPhone } from "../rigs/phone/session.js";

const ROUNDS = 5;
const JOB: [string, string, object?][] = [
  ["open an app", "phone_open", { app: "Settings" }],
  ["read an unchanged screen", "phone_ocr"],
  ["tap, a value changes", "phone_tap", { text: "Wi-Fi" }],
  ["tap, nothing changes", "phone_tap", { text: "Battery" }],
  ["find a row two screens down", "phone_find", { text: "Device Name", scroll: true }],
  ["tap, a page slides in", "phone_tap", { text: "Device Name" }],
  ["type 13 characters", "phone_type", { text: "Kitchen phone" }],
  ["go home", "phone_home"],
];

const browser = await launchChromium();
const runs = JOB.map(() => [] as { ms: number; characters: number }[]);
for (let round = 0; round < ROUNDS; round++) {
  await using server = await connectToPhone(() => browser);
  await server.ok("phone_launch", {});
  for (const [step, [, tool, args]] of JOB.entries()) {
    const { ms, text } = await server.ok(tool, args);
    runs[step]!.push({ ms, characters: text.length });
  }
}
await browser.close();

console.log(`Phone: median of ${ROUNDS} sessions, ${navigator.hardwareConcurrency} cores`);
console.table(Object.fromEntries(JOB.map(([name], step) => [name, {
  ms: Math.round(quantile(runs[step]!.map(({ ms }) => ms), 0.5)),
  "reply characters": quantile(runs[step]!.map(({ characters }) => characters), 0.5),
}])));
