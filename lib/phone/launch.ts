import { poll } from "../core/deadline.ts";
import { NOT_DELIVERED } from "../core/delivery.ts";
import { ToolError } from "../core/errors.ts";
import type { Call, Result } from "../core/tool.ts";
import { awaitIdlePerson, requireOpen } from "../desktop/guards.ts";
import { activate } from "../desktop/input.ts";
import { judge } from "../loop/evidence.ts";
import { MIRRORING_ID } from "../policy/apps.ts";
import { type Mirror, NOT_LIVE, saidBy } from "./mirror.ts";
import type { Phone } from "./phone.ts";

const CONNECT = { timeoutMs: 12_000, everyMs: 250 };

/** The states that noracu may mend. Set-up, authentication and whatever else has a button are the person's. */
const MENDABLE = ["closed", "minimized", "paused"];

export async function launch(phone: Phone, call: Call): Promise<Result> {
  const { desktop } = phone;
  let mirror = await phone.mirror();
  // Each remedy is tried once, so a mirror that pauses again is left paused.
  const tried = new Set<string>();
  while (MENDABLE.includes(mirror.state) && !tried.has(mirror.state)) {
    const { state } = mirror;
    tried.add(state);
    await mend(phone, call, state);
    mirror = await awaitChange(phone, call, state);
  }
  if (mirror.state === "waiting" && !tried.size) mirror = await awaitChange(phone, call, "waiting", 3_000);
  if (mirror.state !== "live") {
    const message = tried.has(mirror.state)
      ? `iPhone Mirroring is still ${mirror.state}. Ask the person to look.`
      : NOT_LIVE[mirror.state];
    if (call.delivery.hasBegun) call.delivery.confirm("safe");
    throw new ToolError("mirror_not_live", message, { details: saidBy(mirror) });
  }
  const wasInFront = (await desktop.state()).frontmostPid === mirror.app.pid;
  const screen = await phone.look(await phone.begin(call));
  return {
    outcome: tried.size || !wasInFront ? judge({ isGoalMet: true, isRepeatable: true }) : NOT_DELIVERED,
    notes: [tried.size ? "live" : "already live"],
    view: { lines: phone.view.whole(screen.labels) },
  };
}

async function mend(phone: Phone, call: Call, state: Mirror["state"]): Promise<void> {
  const { desktop } = phone;
  const { app: installed } = await desktop.helper("locateApp", { query: MIRRORING_ID });
  if (!installed) throw new ToolError("unsupported_platform", "iPhone Mirroring needs macOS 15 or later.");
  await requireOpen(desktop, await awaitIdlePerson(desktop, call), installed, ["phone"]);
  const { app } = await phone.mirror();
  if (app && state !== "closed") await activate(desktop, call, app);

  // Read last, because coming to the front may resume it, or bring a prompt where the button was.
  const mirror = await phone.mirror();
  if (mirror.state === "live" || mirror.state !== state) return;
  if (mirror.resume) await desktop.act(call, { ref: mirror.resume.ref, step: { perform: ["AXPress"] } });
  else if (mirror.window) {
    await desktop.act(call, { ref: mirror.window.ref, step: { set: "AXMinimized", to: false } });
  } else {
    call.delivery.commit();
    await desktop.helper(
      "launch",
      { path: installed.path, arguments: [], documents: [], activate: true },
    );
  }
}

/** Waits out `state` and the connecting that follows it. An app that is starting cannot always be read. */
async function awaitChange(
  phone: Phone,
  call: Call,
  state: Mirror["state"],
  timeoutMs = CONNECT.timeoutMs,
): Promise<Mirror> {
  const changed = async () => {
    call.progress("waiting for the iPhone");
    const mirror = await phone.mirror().catch((error: ToolError) => {
      if (error.code !== "mirror_state_unknown") throw error;
    });
    return mirror && mirror.state !== state && mirror.state !== "waiting" ? mirror : undefined;
  };
  return await poll(changed, { ...CONNECT, timeoutMs, signal: call.signal }) ?? phone.mirror();
}
