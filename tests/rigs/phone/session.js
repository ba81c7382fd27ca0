import assert from "node:assert/strict";
import { standardScene } from "../apps.js";
import { connectToScene } from "../session.js";
import { launchChromium } from "./chromium.js";
import { SimulatedPhone } from "./mirroring.js";

/** What the standard scene has on its clipboard. */
export const OWN_CLIPBOARD = "the person's own clipboard";

/** An MCP client of a real server, with the simulated `phone` and `scene` beside it. Use it with `await using`. */
export async function connectToPhone(browser, env, pace) {
  const scene = Object.assign(standardScene(), { hangScale: 0.01 }, pace);
  const phone = new SimulatedPhone(scene, browser);
  const session = await connectToScene(scene, { NORACU_LAYERS: "phone", ...env });
  return {
    ...session,
    phone,
    async [Symbol.asyncDispose]() {
      await session[Symbol.asyncDispose]();
      await phone.close();
    },
  };
}

let browser;

/** Also fails if a key or button is left down, or if the person's clipboard reached the phone. */
export function phoneTest(name, body, env, skipsPauses = false) {
  Deno.test.afterAll(async () => await (await browser)?.close());
  Deno.test({ name, sanitizeOps: false, sanitizeResources: false }, async () => {
    await using session = await connectToPhone(() => browser ??= launchChromium(), env, {
      skipsGestures: true,
      skipsPauses,
    });
    const { scene, phone } = session;
    await body(session, phone, scene);
    assert.deepEqual(scene.violations, []);
    assert.deepEqual([scene.heldButton, scene.heldKeys], [undefined, []]);
    assert(!phone.pasted.includes(OWN_CLIPBOARD), "the person's clipboard reached the phone");
  });
}

/** Skips the server's pauses. The phone's page moves in real time, so this is for tests in which nothing on it does. */
export function stillPhoneTest(name, body, env) {
  phoneTest(name, body, env, true);
}
