// Trees and windows recorded from real apps, loaded into the simulated Mac.
import assert from "node:assert/strict";
import JSON5 from "json5";
import { Printed } from "../rigs/bridge.js";
import { Element } from "../rigs/element.js";
import { macTest } from "../rigs/session.js";
import { dataFolder, lacksData } from "./data.js";

const NAMES = {
  subrole: "AXSubrole",
  id: "AXIdentifier",
  title: "AXTitle",
  desc: "AXDescription",
  help: "AXHelp",
};
const PRESSED = ["AXButton", "AXCheckBox", "AXRadioButton", "AXPopUpButton", "AXDisclosureTriangle"];

function recordings(folder, extension) {
  const names = [...Deno.readDirSync(dataFolder(folder))].map(({ name }) => name).filter((name) =>
    name.endsWith(extension)
  );
  assert(names.length, `no recordings in ${folder}`);
  return names.sort().map((name) => [name, Deno.readTextFileSync(dataFolder(folder) + name)]);
}

/** One element a line, indented by depth. It has no frames, and of each value only the kind. */
function parseTree(text, onPress) {
  const path = [];
  for (const [number, line] of text.split("\n").entries()) {
    const [, indent, role] = /^( *)(AX\w+)/.exec(line) ?? [];
    if (!role) continue;
    const element = new Element(role, {
      AXFrame: undefined,
      actions: PRESSED.includes(role) ? { AXPress: onPress } : {},
    });
    for (const [, name, quoted, bare] of line.matchAll(/ (\w+)=(?:"((?:[^"\\]|\\.)*)"|(\S+))/g)) {
      const kinds = {
        text: `text of line ${number}.`,
        empty: "",
        number: 1,
        "bool:true": true,
        "bool:false": false,
      };
      if (name === "value") element.set("AXValue", kinds[bare]);
      else element.set(NAMES[name] ?? "AXEnabled", NAMES[name] ? quoted ?? bare : bare === "true");
    }
    path[indent.length / 2 - 1]?.add(element);
    path[indent.length / 2] = element;
  }
  return path[0];
}

if (lacksData("mac-trees")) Deno.test.ignore("recorded trees", () => {});
for (const [name, text] of lacksData("mac-trees") ? [] : recordings("mac-trees", ".txt")) {
  macTest(`${name}: all is shown, and every index presses its own element`, async (mac, scene) => {
    const pressed = [];
    const app = scene.addApp({ name: "Recorded" });
    const onPress = (element) => {
      pressed.push(element);
      // A change spares each click the wait for a late one.
      element.surface.set("AXTitle", `after press ${pressed.length}`);
    };
    for (const window of [...parseTree(text, onPress).children]) {
      app.element.add(window);
      scene.show(window, 0, 30);
    }
    const view = await mac.ok("mac_ax_state", { app: "Recorded", surface: "app", max_chars: 40_000 });
    assert(
      view.text.length < text.length / 2,
      `${view.text.length} characters for a recording of ${text.length}`,
    );

    const elements = [...app.element.descendants()];
    const isInControl = (element) => element.chain.slice(1).some(({ role }) => PRESSED.includes(role));
    for (const one of elements.filter((one) => one.role === "AXStaticText" && !isInControl(one))) {
      view.has(one.label);
    }
    const wanted = elements.filter((one) =>
      PRESSED.includes(one.role) && one.get("AXEnabled") !== false &&
      !/Minimize|Zoom|FullScreen/.test(one.get("AXSubrole")) &&
      (one.label || !isInControl(one))
    );
    const shown = view.body.matchAll(
      /\[(\d+)\] (?:button|checkbox|switch|radio|combobox)\b((?: "(?:[^"\\]|\\.)*")?)/g,
    );
    for (const [, index, label] of shown) {
      const count = pressed.length;
      const reply = await mac.call("mac_click", { element_index: Number(index), mechanism: "semantic" });
      if (reply.isError) reply.has("not_actionable: the element is disabled");
      else if (pressed[count].label) {
        assert.equal(label.slice(2, -1).slice(0, 40), pressed[count].label.slice(0, 40));
      }
    }
    assert.deepEqual(pressed.map(({ id }) => id).sort(), wanted.map(({ id }) => id).sort());
  });
}

const windowsTest = lacksData("mac-windows") ? Deno.test.ignore : macTest;
windowsTest(
  "recorded windows keep their ids and frames, and System Settings gets no input",
  async (mac, scene) => {
    for (const [name, text] of recordings("mac-windows", ".json5")) {
      const recorded = JSON5.parse(text);
      const attributesOf = (source) =>
        Object.fromEntries(
          Object.entries(source).filter(([key, value]) =>
            key.startsWith("AX") && key !== "AXParent" && typeof value !== "object"
          )
            .map(([key, value]) => [key, String(value).startsWith("<AXValue") ? new Printed(value) : value]),
        );
      const buttons = Object.entries(recorded).filter(([key, value]) => /Button$/.test(key) && value?.AXRole)
        .map(([, button]) => new Element("AXButton", { ...attributesOf(button), actions: { AXPress() {} } }));
      const app = scene.addApp({ name, bundleId: recorded["Aero.App.appBundleId"] });
      const [x, y, width, height] = /x:(\S+) y:(\S+) w:(\S+) h:(\S+)/.exec(recorded.AXFrame).slice(1).map(
        Number,
      );
      const windowId = recorded["Aero.axWindowId"];
      app.openWindow("", [0, 30, 100, 100], buttons, { ...attributesOf(recorded), windowId });

      const view = await mac.ok("mac_ax_state", { window_id: windowId });
      view.has(`## window ${recorded.AXTitle ? `${JSON.stringify(recorded.AXTitle)} ` : ""}id=${windowId}`);
      const window = (await mac.ok("mac_find", { app: `pid:${app.pid}`, role: "window" })).index("window");
      (await mac.ok("mac_get", { element_index: window })).has(`frame: ${x},${y} ${width}x${height}`);
      if (!recorded.AXCloseButton?.AXEnabled) continue;
      const close = { element_index: view.index('button "close window"') };
      await (name.startsWith("system_settings")
        ? mac.fails("policy_denied", "mac_click", close)
        : mac.ok("mac_click", close));
    }
  },
);
