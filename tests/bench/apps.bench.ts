// A click and the sight of its result in four real apps, beside the peers. MEASURE=text runs the apps that hold it.
import { sleep } from "../../lib/core/deadline.ts";
import { startGitea, startJupyter } from "../apps/servers/conda.js";
import { Host, PASSWORD, USER } from "../apps/servers/host.js";
import { startMediaWiki, startWordPress } from "../apps/servers/php.js";
import { compare, median, publishRows } from "./browser/report.js";
import { Rounds } from "./browser/rounds.js";
import { createServers } from "./browser/servers.js";

type Server = ReturnType<typeof createServers>[number];

const ROUNDS = 5;
/** An app goes on starting for a while after its controls are there. */
const REST_MS = 1_500;

async function createRepository(url: string) {
  await fetch(`${url}/api/v1/user/repos`, {
    method: "POST",
    headers: { authorization: `Basic ${btoa(`${USER}:${PASSWORD}`)}`, "content-type": "application/json" },
    body: JSON.stringify({ name: "garden", auto_init: true }),
  });
}

async function signInToWordPress(server: Server, url: string) {
  const view = await server.firstView(`${url}/wp-login.php?reauth=1`);
  await sleep(REST_MS);
  const fields = [["Password", PASSWORD], ["Username or Email Address", USER]];
  await server.fillVerified(fields.map(([name, value]) => [server.ref(view, `textbox "${name}"`), value]));
  await server.clickAndSee(server.ref(view, 'button "Log In"'), "Dashboard");
}

/** `result` is not on the page until `control` has been clicked. */
const APPS = {
  Gitea: {
    start: startGitea,
    setUp: createRepository,
    path: `/${USER}/garden`,
    control: 'button "Code"',
    result: "Download ZIP",
  },
  WordPress: {
    start: startWordPress,
    signIn: signInToWordPress,
    path: "/wp-admin/edit.php",
    control: 'button "Screen Options',
    result: "Number of items per page",
  },
  MediaWiki: {
    start: startMediaWiki,
    path: "/index.php?title=Main_Page&action=edit&vehidebetadialog=1",
    control: 'button "Special characters',
    result: "Latin extended",
  },
  JupyterLab: {
    start: startJupyter,
    path: `/lab?reset&token=${PASSWORD}`,
    control: 'menuitem "File"',
    result: "Open from Path",
  },
};

const only = Deno.env.get("MEASURE") ?? "";
const servers = createServers();
const turns = new Rounds(servers);
const rows = [];
for (const [name, app] of Object.entries(APPS).filter(([name]) => name.includes(only))) {
  await using host = new Host();
  const { url } = await app.start(host);
  await app.setUp?.(url);
  const samples = await turns.take(name, ROUNDS, {
    async prepare(server: Server) {
      await server.start();
      await app.signIn?.(server, url);
    },
    async sample(server: Server) {
      await server.visit(url + app.path);
      await server.see(app.control, "", () => sleep(300).then(server.look));
      await sleep(REST_MS);
      const ref = server.ref(await server.look(), app.control);
      const started = performance.now();
      await server.clickAndSee(ref, app.result);
      const ms = performance.now() - started;
      // An app remembers that its panel is open, and its page would take turns from the next server.
      await server.click(server.ref(await server.look(), app.control));
      await server.visit("about:blank");
      return ms;
    },
    recover: (server: Server) => server.stop(),
  });
  const figures = Object.fromEntries(servers.map((server) => [server.name, median(samples.get(server))]));
  rows.push(compare(`Click and see: ${name}`, "ms", figures, 0.5));
  for (const server of servers) await server.stop();
}
console.log(turns.summary);
if (!only && !Deno.env.get("PEERS")) publishRows("apps", rows, turns.summary);
