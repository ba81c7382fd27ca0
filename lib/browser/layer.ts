import type { Layer } from "../core/tool.ts";
import type { Services } from "../view/services.ts";

export function browserLayer(_services: Services): Layer {
  return { tools: [], surface: "browser", close: () => Promise.resolve() };
}
