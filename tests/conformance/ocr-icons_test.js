import assert from "node:assert/strict";
import { ScreenReader } from "../../lib/ocr/reader.ts";
import { iconsOf } from "../../lib/phone/icons.ts";
import { publicScreens } from "../ocr/screens.js";
import { lacksData } from "./data.js";

const ignore = lacksData("phone-screens");

Deno.test(
  "on real screens, the names of the Home Screen have icons and no other label has one",
  { ignore },
  async () => {
    const reader = new ScreenReader();
    for (const { name, image, labels } of publicScreens()) {
      const [readings, sketch] = [await reader.read(image), await reader.sketch(image)];
      const icons = iconsOf(readings, sketch, sketch.width);
      if (name !== "home-screen.png") assert.deepEqual(icons.filter(Boolean), [], name);
      for (const { text, y } of name === "home-screen.png" ? labels : []) {
        const icon = icons[readings.findIndex((reading) => reading.text === text)];
        // In this screenshot an icon spans 0.085 to 0.014 above its name.
        if (text === "Search") assert.equal(icon, undefined);
        else assert(Math.abs(y - icon?.y - 0.05) < 0.015, text);
      }
    }
    await reader.close();
  },
);
