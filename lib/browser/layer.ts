import type { Layer } from "../core/tool.ts";
import { type Geography, Reach } from "../policy/reach.ts";
import type { Services } from "../loop/services.ts";
import { BrowserSession, type Launcher } from "./session.ts";
import { closeTerminalReader } from "./terminals.ts";
import { actingTools } from "./tools/acting.ts";
import { lookingTools } from "./tools/looking.ts";
import { savingTool } from "./tools/saving.ts";
import { steeringTools } from "./tools/steering.ts";

/** What the layer takes from its surroundings, and a rig may replace. */
export interface Surroundings {
  geography?: Geography;
  /** Where Chromium is looked for, after `NORACU_CHROMIUM` and before Playwright's cache. */
  installedBrowsers?: string[];
}

export function browserLayer(services: Services, { geography, installedBrowsers }: Surroundings = {}): Layer {
  const reach = new Reach(services.settings, geography);
  // A driver is loaded only when a browser is first needed.
  const launcher: Launcher = async (options, call) => {
    if (options.browser && options.browser !== "chromium") {
      return (await import("./bridge/driver.ts")).BridgeDriver.connect(
        options.browser,
        services,
        reach,
        call,
      );
    }
    if (options.cdp_port !== undefined) {
      return (await import("./chromium/attach.ts")).attach(options.cdp_port, services, reach);
    }
    return (await import("./chromium/launch.ts")).launch(options, { reach, call, installedBrowsers });
  };
  const session = new BrowserSession(services, reach, launcher);
  return {
    tools: [...steeringTools(session), ...lookingTools(session), savingTool(session), ...actingTools(session)]
      .map((tool) => ({
        ...tool,
        run: (args, call) => session.watch(() => tool.run(args, call)),
      })),
    surface: "browser",
    close: () => session.close().finally(() => closeTerminalReader(services)),
  };
}
