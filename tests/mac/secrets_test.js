import assert from "node:assert/strict";
import { macTest } from "../rigs/session.js";
import * as ui from "../rigs/widgets.js";
import { secretsHome } from "../support/secrets.js";

const HOME = secretsHome(`
[signup]
apps = ["com.example.signup"]
command = ["printf", "canary-%s-41", "mac"]
[anywhere]
apps = ["com.example.signup"]
value = "canary-any-42"
fields = "any"`);

macTest(
  "a named secret goes only into a secure field of its app, and never over the clipboard",
  async (mac, scene) => {
    const form = scene.app("Sign Up");
    const view = (await mac.ok("mac_ax_state", { app: "Sign Up" })).has("secure secret=signup|anywhere");
    const [name, password] = [view.index('textbox "Name'), view.index('textbox "Password')];
    (await mac.fails("policy_denied", "mac_type", { secret: "signup", app: "TextEdit" })).has(
      "com.example.signup",
    );
    await mac.fails("policy_denied", "mac_type", { secret: "signup", element_index: name });
    await mac.fails("policy_denied", "mac_set_value", { secret: "signup", element_index: name });
    await mac.fails("invalid_arguments", "mac_type", { secret: "signup", text: "x" });
    assert.deepEqual(scene.events, []);

    scene.activate(form);
    const { changeCount } = scene.pasteboard;
    for (
      const [tool, args] of [["mac_set_value", {}], ["mac_type", { replace: true, mechanism: "physical" }]]
    ) {
      await mac.ok("mac_set_value", { element_index: password, value: "" });
      (await mac.ok(tool, { secret: "signup", element_index: password, ...args })).lacks("canary");
      assert.equal(form.find("password").text, "canary-mac-41");
    }
    (await mac.ok("mac_set_value", { secret: "anywhere", element_index: name })).has("[redacted]").lacks(
      "canary",
    );
    (await mac.ok("mac_get", { element_index: name })).lacks("canary");
    assert.equal(scene.pasteboard.changeCount, changeCount);
  },
  { NORACU_HOME: HOME },
);

macTest(
  "what a press puts into a field is withheld while the clipboard holds a secret",
  async (mac, scene) => {
    const field = ui.field("Notiz", "vorher ");
    const paste = ui.button("Einsetzen", () => field.text = `vorher ${scene.clipboardText}`);
    scene.addApp({ name: "Zettel", bundleId: "com.example.zettel" }).openWindow("Zettel", [
      100,
      100,
      400,
      300,
    ], [field, paste]);
    const view = await mac.ok("mac_ax_state", { app: "Zettel" });
    const press = async () =>
      mac.ok("mac_click", {
        element_index: (await mac.ok("mac_ax_state", { app: "Zettel" })).index('button "Einsetzen"'),
      });

    scene.copy({ "public.utf8-plain-text": "tiger", "org.nspasteboard.ConcealedType": "" });
    (await press()).has(/^delivered_verified/, "the clipboard holds a secret").lacks("tiger");
    scene.copy({ "public.utf8-plain-text": "Einkauf" });
    (await mac.ok("mac_ax_state", { app: "Zettel" })).has("[redacted]").lacks("tiger");
    (await mac.ok("mac_get", { element_index: view.index("textbox") })).lacks("tiger");
    (await press()).has("vorher Einkauf");
    assert.deepEqual(scene.pasteboard.reads, []);
  },
);
