// Every phone tool through MCP, on the simulated phone. Its captures are Chromium's, so a real Mac's times will differ.
import { launchChromium } from "../rigs/phone/chromium.js";
import { connectToPhone } from "../rigs/phone/session.js";
import { median } from "./browser/report.js";

const ROUNDS = Number(Deno.env.get("ROUNDS") ?? 3);
const VERIFIED = /^delivered_verified/;
/** What is timed, the call, and what its reply must hold. */
const JOB: [string, string, object, string | RegExp][] = [
  ["", "phone_status", {}, "live"],
  ["first call, loads OCR", "phone_launch", {}, VERIFIED],
  ["", "phone_open", { app: "Settings" }, VERIFIED],
  ["unchanged screen", "phone_ocr", {}, "Bluetooth"],
  ["", "phone_screenshot", {}, "px"],
  ["on screen", "phone_find", { text: "Camera" }, "Camera"],
  ["a value changes", "phone_tap", { text: "Wi-Fi" }, VERIFIED],
  ["nothing changes", "phone_tap", { text: "Battery" }, /^delivered_unverified/],
  ["half a screen", "phone_scroll", { direction: "down" }, VERIFIED],
  ["back up", "phone_swipe", { from: [0.5, 0.3], to: [0.5, 0.8] }, VERIFIED],
  ["two scrolls down", "phone_find", { text: "Developer", scroll: true }, "Developer"],
  ["a page slides in", "phone_tap", { text: "Device Name" }, VERIFIED],
  ["13 keys", "phone_type", { text: "Kitchen phone" }, VERIFIED],
  ["a paste", "phone_type", { text: "Café phone", replace: true }, "clipboard is back"],
  ["", "phone_key", { key: "Enter" }, VERIFIED],
  ["", "phone_app_switcher", {}, VERIFIED],
  ["", "phone_home", {}, VERIFIED],
  ["", "phone_longpress", { text: "Clock" }, VERIFIED],
];

const browser = await launchChromium();
const screens = [false, true].map((isDense) => ({
  isDense,
  labels: 0,
  steps: JOB.map(() => [] as { ms: number; text: string }[]),
}));
for (let round = 0; round < ROUNDS; round++) {
  for (const screen of screens) {
    await using server = await connectToPhone(() => browser);
    await server.phone.do("set", { isDense: screen.isDense });
    for (const [step, [, tool, args, expected]] of JOB.entries()) {
      const reply = (await server.ok(tool, args)).has(expected);
      screen.steps[step]!.push(reply);
      if (tool === "phone_ocr") screen.labels = reply.text.match(/\[\d+\]/g)!.length;
    }
  }
}
await browser.close();

console.log(`Phone: median of ${ROUNDS} sessions, ${navigator.hardwareConcurrency} cores\n`);
const row = (...cells: string[]) => console.log(`| ${cells.join(" | ")} |`);
row("Tool", ...screens.flatMap(({ labels }) => [`${labels} labels, ms`, "Characters"]));
row("---", ...screens.flatMap(() => ["--:", "--:"]));
for (const [step, [remark, tool]] of JOB.entries()) {
  const figures = screens.flatMap(({ steps }) => [
    median(steps[step]!.map(({ ms }) => Math.round(ms))),
    median(steps[step]!.map(({ text }) => text.length)),
  ]);
  row(`\`${tool}\`${remark && `, ${remark}`}`, ...figures.map((figure) => figure.toLocaleString("en")));
}
