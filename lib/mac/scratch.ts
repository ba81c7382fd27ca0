import { basename, join } from "node:path";
import type { Call } from "../core/tool.ts";
import type { AxStep } from "../desktop/native/engine-protocol.ts";
import { centreOf, type Point } from "../desktop/native/geometry.ts";
import type { App, InputStep } from "../desktop/native/helper-protocol.ts";
import { privateFolder } from "../policy/home.ts";
import { eventually, expect, Skipped } from "../desktop/trials.ts";
import type { Desktop } from "../desktop/desktop.ts";
import { awaitIdlePerson, requireOpen } from "../desktop/guards.ts";
import { sendInput } from "../desktop/input.ts";
import type { Node } from "./view/nodes.ts";
import { Snapshot } from "./view/snapshot.ts";

/** The selftest's own document in TextEdit. All input goes to it, and none is sent unless it has the keys. */
export class Scratch {
  path?: string;
  app?: App;
  windowId?: number;
  wasRunning = true;

  constructor(private readonly desktop: Desktop, private readonly call: Call) {}

  async open(): Promise<void> {
    const { desktop } = this;
    const { app: installed } = await desktop.helper("locateApp", { query: "com.apple.TextEdit" });
    expect(installed, "TextEdit was not found");
    const state = await desktop.state();
    await requireOpen(desktop, state, installed);
    this.call.delivery.check();
    this.wasRunning = state.apps.some(({ bundleId }) => bundleId === installed.bundleId);
    const path = this.path = join(privateFolder(desktop.settings, "selftest"), `noracu-${Date.now()}.txt`);
    await Deno.writeTextFile(path, "1\n".repeat(200));
    const { pid } = await desktop.helper("launch", {
      path: installed.path,
      arguments: [],
      documents: [path],
      activate: true,
    });
    await eventually(
      async () => {
        this.app = (await desktop.state()).apps.find((app) => app.pid === pid);
        const snapshot = this.app &&
          await Snapshot.take(desktop, this.app, { scope: "none" }).catch(() => undefined);
        return this.windowId = snapshot?.look.windows.find(({ title }) =>
          title?.includes(basename(path, ".txt"))
        )?.id;
      },
      "the document's window did not appear, or has no id",
      15_000,
    );
  }

  async see(): Promise<{ snapshot: Snapshot; app: App; window: Node; body: Node }> {
    if (!this.app || !this.windowId) throw new Skipped("the document did not open");
    const snapshot = await Snapshot.take(this.desktop, this.app, {
      scope: "window",
      windowId: this.windowId,
    });
    const body = snapshot.nodes.find(({ ax }) => ax.role === "AXTextArea");
    expect(snapshot.window && body, "the document's text area was not found");
    return { snapshot, app: this.app, window: snapshot.roots[0]!, body };
  }

  async act(node: Node, step: AxStep): Promise<void> {
    const { status } = await this.desktop.act(this.call, { ref: node.ax.ref, step });
    expect(status === "done", `the step ended as ${status}`);
  }

  async middle(): Promise<Point> {
    return centreOf((await this.see()).window.ax.frame!);
  }

  /** `make` gets a point in the text. */
  async send(make: (point: Point) => InputStep[], changeCount?: number): Promise<void> {
    await awaitIdlePerson(this.desktop, this.call);
    const { snapshot, app, window } = await this.see();
    expect(snapshot.window!.focused, "another window has the focus");
    const point = centreOf(window.ax.frame!);
    const windows = [{ ...point, windowId: this.windowId! }];
    await sendInput(this.desktop, this.call, make(point), { frontmostPid: app.pid, windows, changeCount });
  }

  reads(text: string): Promise<void> {
    // TextEdit may capitalize what is typed.
    return eventually(
      async () => String((await this.see()).body.ax.value).toLowerCase() === text,
      "the text did not arrive",
    );
  }

  async close(): Promise<void> {
    const { snapshot, app } = await this.see();
    const button = snapshot.nodes.find(({ ax }) => ax.subrole === "AXCloseButton");
    expect(button, "the window has no close button");
    await this.desktop.act(this.call, { ref: button.ax.ref, step: { perform: ["AXPress"] } });
    const look = () => this.desktop.look({ pid: app.pid, scope: "none" });
    await eventually(
      async () => !(await look()).windows.some(({ id }) => id === this.windowId),
      "the window stayed open",
    );
    await Deno.remove(this.path!);
    if (this.wasRunning) return;
    await this.desktop.helper("appAction", { pid: app.pid, action: "terminate" });
    await eventually(
      async () => !(await this.desktop.state()).apps.some(({ pid }) => pid === app.pid),
      "TextEdit did not quit",
    );
  }
}
