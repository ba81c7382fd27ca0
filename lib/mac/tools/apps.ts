import * as z from "zod";
import { poll } from "../../core/deadline.ts";
import { onCode, ToolError } from "../../core/errors.ts";
import { type Call, defineTool, type Result, type Tool } from "../../core/tool.ts";
import { appLine, awaitIdlePerson, requireOpen } from "../../desktop/guards.ts";
import { activate } from "../../desktop/input.ts";
import type { App, HelperProtocol } from "../../desktop/native/helper-protocol.ts";
import { judge } from "../../loop/evidence.ts";
import { isSessionProcess, type Shield } from "../../policy/apps.ts";
import { Action } from "../action.ts";
import { debugArguments, recordDebugPort, requireDebugPortsAllowed } from "../debug-port.ts";
import { asLocation, type Mac } from "../mac.ts";
import { approved, neverQuit } from "../risks.ts";
import { macArg } from "./arguments.ts";

/** These may be shown to the person, although they take no input. */
const MAY_BE_SHOWN: Shield[] = ["settings", "host", "phone"];
const WITHIN_MS = { window: 5_000, hide: 1_500, quit: 5_000 };

export function appTool(mac: Mac): Tool {
  return defineTool({
    name: "mac_app",
    description: "Launch (returns its view), activate, hide or quit an app. force-quit asks the person. " +
      "cdp_port launches an Electron app for browser_launch.",
    schema: z.strictObject({
      action: z.enum(["launch", "activate", "hide", "unhide", "quit"]),
      app: macArg.app,
      force: z.boolean().optional(),
      cdp_port: z.int().min(1_024).max(65_535).optional(),
    }),
    effect: ({ action }) => action === "quit" ? "destructive" : "input",
    check: ({ action, cdp_port }) =>
      cdp_port !== undefined && action !== "launch" ? "cdp_port goes only with launch" : undefined,
    async run({ action, app: query, force, cdp_port }, call) {
      if (action === "launch") return launch(mac, call, query, cdp_port);
      if (action === "quit") return quit(mac, call, query, force);
      const state = await mac.state();
      const app = await mac.app(state, query);
      await requireOpen(mac.desktop, state, app, action === "hide" ? ["phone"] : MAY_BE_SHOWN);
      mac.lastApp = app;
      if (action === "activate") {
        if (state.frontmostPid !== app.pid) await awaitIdlePerson(mac.desktop, call);
        await activate(mac.desktop, call, app);
        return { outcome: judge({ isGoalMet: true, isRepeatable: true }) };
      }
      await ask(mac, call, { pid: app.pid, action });
      const done = await poll(
        async () => (await now(mac, app))?.hidden === (action === "hide") || undefined,
        {
          timeoutMs: WITHIN_MS.hide,
          everyMs: 50,
          signal: call.signal,
        },
      );
      return { outcome: judge({ isGoalMet: done === true, isRepeatable: true }) };
    },
  });
}

async function ask(
  { desktop }: Mac,
  call: Call,
  request: HelperProtocol["appAction"]["args"],
): Promise<void> {
  call.delivery.commit();
  await desktop.helper("appAction", request);
}

async function now(mac: Mac, { pid }: Pick<App, "pid">): Promise<App | undefined> {
  return (await mac.state()).apps.find((app) => app.pid === pid);
}

async function launch(mac: Mac, call: Call, query: string, port?: number): Promise<Result> {
  const { desktop, services } = mac;
  if (port !== undefined) requireDebugPortsAllowed(services);
  const state = await mac.state();
  const matches = await mac.running(state, query);
  const known = matches.length ? await mac.app(state, query) : undefined;
  const { app: installed } = await desktop.helper("locateApp", { query: known?.path ?? asLocation(query) });
  if (!installed) throw new ToolError("app_not_found", "no installed app has that name, bundle id or path.");
  await requireOpen(desktop, state, installed, port === undefined ? MAY_BE_SHOWN : []);
  if (
    port !== undefined &&
    (known || state.apps.some(({ bundleId }) => bundleId && bundleId === installed.bundleId))
  ) {
    throw new ToolError(
      "policy_denied",
      "the app is running, and a DevTools port opens only at launch. It was not quit.",
    );
  }
  // What the person is typing must not go on in the new app.
  const isIdle = await awaitIdlePerson(desktop, call).then(
    () => true,
    onCode(["user_active"], false),
  );
  const request = {
    path: installed.path,
    arguments: port ? debugArguments(services, installed, port) : [],
    documents: [],
    activate: isIdle,
  };

  call.delivery.commit();
  const { pid } = await desktop.helper("launch", request).catch(
    ({ details }: ToolError) => {
      throw new ToolError(
        "launch_failed",
        "macOS did not open the app. It may be asking the person something.",
        { details },
      );
    },
  );
  if (port && !await recordDebugPort(services, port, pid, call.signal)) {
    call.delivery.confirm();
    throw new ToolError(
      "launch_failed",
      "the app started but opened no DevTools port. Some apps forbid it.",
    );
  }
  let app: App | undefined;
  // An app answers no accessibility message until it has started.
  const snapshot = await poll(async () => {
    app = await now(mac, { pid });
    const snapshot = app && await mac.read(state, app, { scope: "window" }).catch(() => undefined);
    return snapshot && (snapshot.window || !app!.regular) ? snapshot : undefined;
  }, { timeoutMs: WITHIN_MS.window, everyMs: 100, signal: call.signal });
  mac.lastApp = app ?? mac.lastApp;
  return {
    outcome: judge({ isGoalMet: app !== undefined, isRepeatable: true }),
    notes: [
      `pid:${pid}`,
      ...(isIdle ? [] : ["it stays in the background, because the person is using the Mac"]),
      ...(port ? [`DevTools is on port ${port} until the app quits`] : []),
      ...(snapshot ? [] : ["it shows no window yet"]),
    ],
    view: snapshot && mac.view(snapshot),
  };
}

async function quit(mac: Mac, call: Call, query: string, force = false): Promise<Result> {
  let pinned = query;
  const { app } = await approved(mac, call, force, async () => {
    const state = await mac.state();
    const app = await mac.app(state, pinned);
    pinned = `pid:${app.pid}`;
    if (isSessionProcess(app)) throw neverQuit(app);
    await requireOpen(mac.desktop, state, app, ["phone"]);
    return { app, risk: force ? { does: "lose unsaved work", action: `force-quit ${app.name}` } : undefined };
  });
  const before = force ? undefined : await mac.see(app).catch(() => undefined);
  await ask(mac, call, { pid: app.pid, action: force ? "forceTerminate" : "terminate" });

  const dialogs = ({ nodes, look }: NonNullable<typeof before>) =>
    nodes.filter((node) => node.isDialog).length + look.windows.length;
  const end = await poll(async () => {
    if (!await now(mac, app)) return "quit";
    const after = before && await mac.see(app, before.again).catch(() => undefined);
    return after && dialogs(after) > dialogs(before) ? "asking" : undefined;
  }, { timeoutMs: WITHIN_MS.quit, everyMs: 100, signal: call.signal });
  if (end === "quit") {
    for (const [port, { pid }] of mac.services.debugPorts) {
      if (pid === app.pid) mac.services.debugPorts.delete(port);
    }
    return { outcome: judge({ isGoalMet: true, isRepeatable: true }), events: [appLine(app, "quit: ")] };
  }
  const report = end && await new Action(mac, call, before!).report();
  return {
    ...report,
    outcome: judge({ isGoalMet: false }),
    notes: [end ? "the app has not quit: it is asking something" : "the app is still running"],
  };
}
