// @ts-types="../../node_modules/tesseract-wasm/dist/index.d.ts"
import { createOCREngine, type OCREngine } from "tesseract-wasm";
import { assetPath } from "../core/assets.ts";
import { OcrError } from "./formats.ts";
import type { Cutout } from "./cutout.ts";
import { type Setting, stripOf } from "./strip.ts";
import { type Transcript, transcriptOf } from "./transcript.ts";

const RAW_LINE = "13";

/** Narrow letters read faster and almost as well. A doubtful label is tried in the next setting too. */
const QUICK: Setting = { size: 22, squeeze: 0.62, margin: 3, stretch: 1.6 };
const CAREFUL: Setting = { size: 24, squeeze: 1, margin: 3, stretch: 1.3 };
const ROOMY: Setting = { size: 21, squeeze: 0.9, margin: 7, stretch: 1.3 };
const SURE = 0.8;
/** Below this, something that is not even shaped like a word is an icon. */
const HOPELESS = 0.7;

/** Tesseract, reduced to reading one label that has already been found. */
export class Recognizer {
  private constructor(private readonly engine: OCREngine) {}

  static async start(modelPath = assetPath("ocr/eng.traineddata")): Promise<Recognizer> {
    const engine = await createOCREngine({ wasmBinary: Deno.readFileSync(assetPath("ocr/tesseract.wasm")) });
    try {
      engine.loadModel(Deno.readFileSync(modelPath));
    } catch (cause) {
      throw new OcrError(`${modelPath} cannot be loaded as a .traineddata model`, { cause });
    }
    // Strips are always dark on light, so Tesseract's second try on the negative is wasted.
    engine.setVariable("tessedit_do_invert", "0");
    return new Recognizer(engine);
  }

  read(cutout: Cutout): Transcript {
    const [first, ...others] = cutout.shape.letters <= 4
      ? [CAREFUL, QUICK, ROOMY] as const
      : [QUICK, CAREFUL] as const;
    let best = this.#read(cutout, first);
    for (const setting of others) {
      if (best.merit >= SURE || best.confidence < HOPELESS && !cutout.shape.regular) break;
      const again = this.#read(cutout, setting);
      if (again.merit > best.merit) best = again;
    }
    return best;
  }

  #read(cutout: Cutout, setting: Setting): Transcript {
    const { width, height, data } = stripOf(cutout, setting);
    const pixels = new Uint32Array(data.length);
    for (let at = 0; at < data.length; at++) pixels[at] = data[at]! * 0x010101 + 0xFF000000;
    this.engine.loadImage({ width, height, data: new Uint8ClampedArray(pixels.buffer) } as ImageData);
    this.engine.setVariable("tessedit_pageseg_mode", RAW_LINE);
    return transcriptOf(this.engine.getTextBoxes("word"), cutout.shape);
  }
}
