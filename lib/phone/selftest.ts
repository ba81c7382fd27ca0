// What the phone layer assumes of iPhone Mirroring, checked by looking alone. Details hold none of the phone's text.
import type { Call } from "../core/tool.ts";
import type { Desktop } from "../desktop/desktop.ts";
import { expect, Skipped, type Trial } from "../desktop/trials.ts";
import { sameFrame } from "../desktop/native/geometry.ts";
import { MIRRORING_ID } from "../policy/apps.ts";
import { createServices } from "../loop/services.ts";
import type { LiveMirror } from "./mirror.ts";
import { menuItemFor, PLACES } from "./navigation.ts";
import { Phone } from "./phone.ts";

export function phoneTrials(desktop: Desktop, call: Call): Trial[] {
  const phone = new Phone(desktop, createServices(desktop.settings));
  const live = async (): Promise<LiveMirror> => {
    const mirror = await phone.mirror();
    if (mirror.state !== "live") throw new Skipped(`iPhone Mirroring is not live (${mirror.state})`);
    return mirror;
  };
  return [
    ["iPhone Mirroring's state", async () => {
      if (!(await desktop.helper("locateApp", { query: MIRRORING_ID })).app) {
        throw new Skipped("it is not installed");
      }
      return (await phone.mirror()).state;
    }],
    ["the phone's menu commands", async () => {
      const { app } = await live();
      for (const place of Object.keys(PLACES) as (keyof typeof PLACES)[]) {
        expect((await menuItemFor(desktop, app, place)).enabled !== false, `${place} is disabled`);
      }
    }],
    ["capture the phone", async () => {
      const { window } = await live();
      const { frame, sketch: { opaque }, area: { safe } } = await phone.camera.take(window.id, call.signal);
      expect(sameFrame(frame, window.frame), "the capture and accessibility give different frames");
      const [top, side] = [opaque.top * frame.height, opaque.left * frame.width].map(Math.round);
      expect(
        safe.top > opaque.top && safe.left > opaque.left,
        `the margin is wider than assumed: ${top}, ${side}`,
      );
      return `${frame.width}x${frame.height}, margin ${top} above and ${side} beside`;
    }],
    ["read the phone", async () => {
      const { labels } = await phone.look({ call, mirror: await live() });
      expect(labels.length, "no text was read");
      return `${labels.length} labels, ${labels.filter(({ icon }) => icon).length} of them apps`;
    }],
  ];
}
