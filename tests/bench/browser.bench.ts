// noracu beside its peers, through MCP, taking turns round by round. MEASURE=text runs the rows that hold it.
import { residentMegabytes } from "../support/processes.js";
import { startSite } from "../support/site.js";
import { startBareBrowser } from "./browser/bare.js";
import { measuresOn } from "./browser/measures.js";
import { servePages } from "./browser/pages.js";
import { compare, median, publish, publishFloors } from "./browser/report.js";
import { Rounds } from "./browser/rounds.js";
import { createServers } from "./browser/servers.js";
import { countTokens } from "./peers/tokens.js";

const only = Deno.env.get("MEASURE") ?? "";
const site = startSite();
const pages = servePages(site);
const servers = createServers();
const turns = new Rounds(servers);
const rows = [];
const byName = (figureOf, among = servers) =>
  Object.fromEntries(among.map((server) => [server.name, figureOf(server)]));
const nodeServers = servers.filter((server, position) => !position || server.isNode);

async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

if ("Spawn".includes(only)) {
  const samples = await turns.take("Spawn", 7, {
    async sample(server) {
      const initialize = await server.start();
      const idle = await residentMegabytes(server.connection.pid);
      const view = initialize + await timed(() => server.firstView(pages.tiny));
      await server.stop();
      return { initialize, idle, view };
    },
    recover: (server) => server.stop(),
  });
  const of = (key) => (server) => median(samples.get(server).map((sample) => sample[key]));
  rows.push(compare("Spawn to initialize (Node peers)", "ms", byName(of("initialize"), nodeServers), 0.5));
  rows.push(compare("Spawn to first view", "ms", byName(of("view")), 0.8));
  rows.push(compare("Server memory, idle (Node peers)", "MB", byName(of("idle"), nodeServers), 1));
}

const restart = (server) => server.stop().then(() => server.start());
const listings = await turns.take("Tool list", 1, {
  prepare: (server) => server.start(),
  sample: async ({ connection }) => countTokens(JSON.stringify((await connection.client.listTools()).tools)),
  recover: restart,
});
rows.push(compare("Tool list", "tokens", byName((server) => listings.get(server)[0]), 0.6));

const bare = await startBareBrowser();
const floors = [];
for (
  const [name, { rounds = 5, targets, prepare, before, run, floor }] of Object.entries(measuresOn(pages))
) {
  if (!name.includes(only)) continue;
  const floorSamples = [];
  const samples = await turns.take(name, rounds, {
    prepare: async (server) => server.prepared = await prepare?.(server),
    async sample(server, round) {
      const given = before ? await before(server, server.prepared, round) : server.prepared;
      server.replies = [];
      const ms = await timed(() => run(server, given, round));
      const tokens = targets.tokens && countTokens(server.replies.map((reply) => reply.text).join("\n"));
      return { ms, tokens, calls: server.replies.length };
    },
    recover: restart,
    async afterRound() {
      if (floor) floorSamples.push(await bare.visit(pages.reset).then(() => timed(() => floor(bare))));
    },
  });
  for (const [unit, target] of Object.entries(targets)) {
    rows.push(
      compare(
        name,
        unit,
        byName((server) => median(samples.get(server).map((sample) => sample[unit]))),
        target,
      ),
    );
  }
  if (floor) floors.push({ ...rows.findLast(({ unit }) => unit === "ms"), floor: median(floorSamples) });
  await turns.take(`leaving ${name}`, 1, { sample: (server) => server.visit(pages.reset), recover: restart });
  await bare.visit(pages.reset);
}

if ("Navigate".includes(only)) {
  const visitors = { noracu: servers[0].visit, "bare CDP": (url) => bare.visit(url) };
  const samples = { noracu: [], "bare CDP": [] };
  for (let round = 0; round < 9; round++) {
    for (const [name, visit] of Object.entries(visitors)) {
      await visit(pages.reset);
      samples[name].push(await timed(() => visit(pages.large)));
    }
  }
  rows.push(
    compare("Navigate with first view", "ms", {
      noracu: median(samples.noracu),
      "bare CDP": median(samples["bare CDP"]),
    }, 1.25),
  );
}

// A peer that was restarted has not seen all the pages.
const wasRestarted = ({ name }) =>
  turns.failures.some(({ measure, peer }) => peer === name && measure !== "Spawn");
for (const server of nodeServers.filter((server) => !wasRestarted(server))) {
  server.resident = await residentMegabytes(server.connection.pid);
}
rows.push(
  compare(
    "Server memory after all pages (Node peers)",
    "MB",
    byName((server) => server.resident, nodeServers),
    0.9,
  ),
);

for (const server of [...servers, bare]) await server.stop();
await site[Symbol.asyncDispose]();
for (const { measure, floor } of floors) console.log(`${measure}, bare: ${Math.round(floor)} ms`);
console.log(turns.summary);
if (!only && !Deno.env.get("PEERS")) {
  publish(rows, turns.summary);
  publishFloors(floors);
}
