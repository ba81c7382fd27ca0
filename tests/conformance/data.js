// The public test data, which is kept beside the project. Run as a program, this names what is missing.
import { existsSync } from "node:fs";
import { ROOT } from "../support/client.js";

const FOLDER = "../shared/data";
const SETS = {
  "wpt-accname": ["accessible names", "accname/name of web-platform-tests/wpt"],
  "phone-screens": [
    "OCR on real iPhone screens",
    "screenshots in microsoft/OmniParser, Ranchero-Software/NetNewsWire and mobile-dev-inc/Maestro, 700 px " +
    "wide, with a labels.json of {file: [{text, x, y}]}",
  ],
  "mac-trees": ["recorded accessibility trees", "the recordings in raullenchai/Rapid-MLX at 7222ca77"],
  "mac-windows": ["recorded windows", "the window dumps in nikitabobko/AeroSpace at c548c7f8"],
};

export function dataFolder(name) {
  return `${ROOT}${FOLDER}/${name}/`;
}

export function lacksData(name) {
  return !existsSync(dataFolder(name));
}

export function skipNotice(name) {
  const [tests, source] = SETS[name];
  return `Skipped ${tests}: there is no ${FOLDER}/${name}. It comes from GitHub: ${source}.`;
}

if (import.meta.main) {
  for (const name of Object.keys(SETS).filter(lacksData)) console.log(skipNotice(name));
}
