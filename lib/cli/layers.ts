import { browserLayer } from "../browser/layer.ts";
import { within } from "../core/deadline.ts";
import type { Layer } from "../core/tool.ts";
import { readSecretsFile, secretsPath } from "../policy/secrets-file.ts";
import { type LayerName, readSettings, type Settings } from "../policy/settings.ts";
import { Dispatcher } from "../server/dispatcher.ts";
import { createServices, type Services } from "../loop/services.ts";

export type LayerFactories = Partial<Record<LayerName, (services: Services) => Layer | Promise<Layer>>>;

const LAYERS: LayerFactories = {
  mac: async (services) => (await import("../mac/layer.ts")).macLayer(services),
  browser: browserLayer,
  phone: async (services) => (await import("../phone/layer.ts")).phoneLayer(services),
};

const SIGNAL_EXIT_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;
const CLOSE_TIMEOUT_MS = 4_000;

/** Runs `work` with the enabled layers, and closes them however it ends. `overrides` is how a rig gets in. */
export async function withDispatcher<T>(
  work: (dispatcher: Dispatcher, settings: Settings) => Promise<T>,
  overrides: LayerFactories = {},
  { mayRecord = true } = {},
): Promise<T> {
  const services = createServices(readSettings());
  services.namedSecrets.define(await readSecretsFile(secretsPath(services.settings)));
  const factories = { ...LAYERS, ...overrides };
  const layers = await Promise.all(
    services.settings.layers.flatMap((name) => factories[name]?.(services) ?? []),
  );
  const { record } = services.settings;
  const dispatcher = new Dispatcher(
    record && mayRecord
      ? (await import("../flows/recorder.ts")).recorded(layers, record, services.secrets)
      : layers,
    services,
  );
  const close = () => within(dispatcher.close(), CLOSE_TIMEOUT_MS, () => {});

  for (const [signal, code] of Object.entries(SIGNAL_EXIT_CODES)) {
    Deno.addSignalListener(signal as Deno.Signal, () => close().then(() => Deno.exit(code)));
  }
  // Work that a deadline abandoned can still fail later, and that must not end the session.
  addEventListener("unhandledrejection", (event) => event.preventDefault());
  try {
    return await work(dispatcher, services.settings);
  } finally {
    await close();
  }
}
