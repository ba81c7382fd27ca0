// `make picture`: makes the README's picture, from real calls in a fresh Gitea.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { connectBrowser } from "../support/browser.js";
import { ROOT } from "../support/client.js";
import { startSite } from "../support/site.js";
import { fields } from "./jobs/suite.js";
import { startGitea } from "./servers/conda.js";
import { Host, PASSWORD, USER } from "./servers/host.js";

const WIDTH = 900;

await using host = new Host();
const gitea = await startGitea(host);
await using noracu = await connectBrowser();
const browser = (tool, args) => noracu.ok(`browser_${tool}`, args);
const open = (path) => browser("navigate", { url: gitea.url + path });
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** Makes a call, and returns it as HTML with the reply's first line and those that match. */
async function exchange(tool, args, wanted) {
  const { text } = await browser(tool, args);
  assert.match(text, wanted);
  const lines = text.split("\n").map((line, at) =>
    !at || /^<\/?untrusted/.test(line) || wanted.test(line) ? line : "…"
  );
  const reply = lines.filter((line, at) => line !== lines[at - 1]).join("\n");
  return `<b>> browser_${tool} ${escaped(JSON.stringify(args))}</b>\n${escaped(reply)}`;
}

await browser("tabs", { action: "resize", width: WIDTH, height: 400 });
await open("/user/login");
await browser("fill", {
  fields: fields({ "Username or Email Address": USER, Password: PASSWORD }),
  submit: true,
});
await open("/user/settings/applications");
await browser("fill", { label: "Token Name", value: "backups" });
await browser("click", { label: "Read", near: "repository" });
const exchanges = [
  await exchange("click", { text: "Generate Token" }, /been generated|redacted/),
  await exchange("save", { format: "secret", secret: "secret-1" }, /saved/),
];
const [app] = (await browser("screenshot", { format: "png" })).images;

await using site = startSite();
await browser("navigate", {
  url: site.page(`<style>
      body { margin: 0; background: #1c2128; color: #cdd9e5 }
      img { display: block }
      pre { margin: 0; padding: 16px; font: 15px/1.4 monospace; white-space: pre-wrap }
      b { color: #8ddb8c }
    </style>
    <img src="data:image/png;base64,${app.data}"><pre>${exchanges.join("\n\n")}</pre>`),
});
const [picture] = (await browser("screenshot", { format: "png", fullPage: true })).images;
writeFileSync(`${ROOT}docs/gitea.png`, Uint8Array.fromBase64(picture.data));
