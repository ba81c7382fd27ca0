// The real server, with its surroundings described by the test: which loopback ports count as public or
// forbidden, which browsers are installed, what the person answers, and which DevTools ports are noracu's own.
import { browserLayer } from "../../../lib/browser/layer.ts";
import { serve } from "../../../lib/cli/serve.ts";
import { zoneOfHost } from "../../../lib/policy/addresses.ts";

const { zones = {}, addressZones = zones, installedBrowsers, approves, debugPorts = {} } = JSON.parse(
  Deno.args[0],
);

Deno.exit(
  await serve({
    browser(services) {
      for (const [port, record] of Object.entries(debugPorts)) services.debugPorts.set(Number(port), record);
      if (approves) services.approver = { ask: (question) => Promise.resolve(question.includes(approves)) };
      const geography = {
        ofUrl: (url) => zones[url.port] ?? zoneOfHost(url.hostname),
        ofAddress: (address, port) => addressZones[port] ?? zoneOfHost(address),
      };
      return browserLayer(services, { geography, installedBrowsers });
    },
  }),
);
