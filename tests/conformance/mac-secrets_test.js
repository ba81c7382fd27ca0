import assert from "node:assert/strict";
import { macTest } from "../rigs/session.js";
import { textIn } from "../support/legible.js";
import { secretsHome } from "../support/secrets.js";

const HOME = secretsHome(`
[key]
apps = ["com.example.signup"]
value = "canary-I0l1O-any-42"
fields = "any"`);

macTest("a named secret is in no picture of the Mac, however OCR reads it", async (mac, scene) => {
  const name = (await mac.ok("mac_ax_state", { app: "Sign Up" })).index('textbox "Name');
  await mac.ok("mac_set_value", { secret: "key", element_index: name });
  const window = { window_id: scene.app("Sign Up").mainWindow.windowId };
  (await mac.ok("mac_screenshot", { ...window, ocr: true })).has('text "[redacted]"').lacks("canary");
  const legible = await textIn((await mac.ok("mac_screenshot", window)).images[0]);
  assert.match(legible, /Password/);
  assert.doesNotMatch(legible, /canary|any-4/);
}, { NORACU_HOME: HOME });
