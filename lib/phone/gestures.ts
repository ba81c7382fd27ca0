import { ToolError } from "../core/errors.ts";
import type { Call, Result } from "../core/tool.ts";
import { dragSteps, wait } from "../desktop/input.ts";
import { type Point, pointIn } from "../desktop/native/geometry.ts";
import { type InputStep, SCROLL_PHASE } from "../desktop/native/helper-protocol.ts";
import { showsEffect } from "../loop/evidence.ts";
import { heightOf, widthOf } from "../ocr/raster.ts";
import { type Spot } from "./area.ts";
import type { Baseline } from "./evidence.ts";
import type { Screen } from "./labels.ts";
import type { Phone, Settled, Turn } from "./phone.ts";

/** Where the content goes when the view goes that way. */
const CONTENT_MOVES = { up: [0, 1], down: [0, -1], left: [1, 0], right: [-1, 0] } as const;
type Direction = keyof typeof CONTENT_MOVES;

/** On macOS 26 each wheel event moves the content about this far, whatever its delta. */
const POINTS_PER_EVENT = 7;
/** In points. The phone takes less for a tap. */
const SHORTEST_SWIPE = 20;

export async function swipe(phone: Phone, call: Call, ends: [Spot, Spot], expect?: string): Promise<Result> {
  const turn = await phone.begin(call, expect, (screen) => pathOf(screen, ends));
  const before = await phone.baseline(turn, expect);
  const [from, to] = pathOf(before, ends);
  const isSideways = Math.abs(to.x - from.x) > Math.abs(to.y - from.y);
  // On macOS 26 an upright drag lands as a tap.
  if (isSideways) await phone.send(turn, dragSteps(from, to), before, [from, to]);
  else await phone.send(turn, wheelSteps(from, 0, to.y - from.y), before, [from]);

  const after = await phone.settle(turn, before, ends[0]);
  const result = phone.report(after, { scrolled: true });
  if (!showsEffect(after.observations) && isSideways && ends[0].x <= before.area.safe.left + 0.03) {
    result.notes!.push("swipes from the edge do nothing through Mirroring; tap the back button");
  }
  return result;
}

export async function scroll(
  phone: Phone,
  call: Call,
  { direction, distance, expect }: { direction: Direction; distance: number; expect?: string },
): Promise<Result> {
  const turn = await phone.begin(call, expect);
  const after = await scrollOnce(phone, turn, await phone.baseline(turn, expect), direction, distance);
  const result = phone.report(after, { scrolled: true });
  if (!showsEffect(after.observations)) {
    result.notes!.push("nothing moved: this is the end, or it does not scroll that way");
  }
  return result;
}

export async function scrollOnce(
  phone: Phone,
  turn: Turn,
  before: Baseline,
  direction: Direction,
  distance: number,
): Promise<Settled> {
  const { area: { screen, centre }, frame } = before;
  const [x, y] = CONTENT_MOVES[direction];
  const point = pointIn(centre, frame);
  const steps = wheelSteps(
    point,
    x * distance * widthOf(screen) * frame.width,
    y * distance * heightOf(screen) * frame.height,
  );
  await phone.send(turn, steps, before, [point]);
  return phone.settle(turn, before);
}

/** The ends in points, drawn in from the margin, where Mirroring cancels a drag. */
function pathOf({ area, frame }: Screen, ends: [Spot, Spot]): [Point, Point] {
  const [from, to] = ends.map((end) => area.nearest(end)) as [Spot, Spot];
  if (area.distance(from, to) < SHORTEST_SWIPE) {
    throw new ToolError(
      "invalid_arguments",
      "from and to are so close that the phone would take it for a tap.",
    );
  }
  return [pointIn(from, frame), pointIn(to, frame)];
}

/** A trackpad's gesture along one axis. Mirroring ignores one without phases, or that begins without moving. */
function wheelSteps(at: Point, dx: number, dy: number): InputStep[] {
  const count = Math.max(2, Math.round(Math.abs(dx + dy) / POINTS_PER_EVENT));
  const event = (phase: number, points: number): InputStep[] => [
    { type: "wheel", ...at, dx: Math.sign(dx) * points, dy: Math.sign(dy) * points, phase },
    wait(16),
  ];
  return [
    { type: "move", ...at },
    wait(50),
    // After a change of focus, Mirroring drops scrolling until fingers have rested on the trackpad.
    { type: "wheel", ...at, dx: 0, dy: 0, phase: SCROLL_PHASE.mayBegin },
    wait(100),
    ...Array.from(
      { length: count },
      (_, done) => event(done ? SCROLL_PHASE.changed : SCROLL_PHASE.began, POINTS_PER_EVENT),
    ).flat(),
    ...event(SCROLL_PHASE.ended, 0),
  ];
}
