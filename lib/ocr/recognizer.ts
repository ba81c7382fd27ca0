// @ts-types="../../node_modules/tesseract-wasm/dist/index.d.ts"
import { createOCREngine, type OCREngine } from "tesseract-wasm";
import { assetPath } from "../core/assets.ts";
import { CERTAIN_SPACE, type Cutout } from "./cutout.ts";
import { type Model, unusableModel } from "./model.ts";
import { partsOf, stripOf, type StripStyle } from "./strip.ts";
import { cjkTranscriptOf, type Transcript, transcriptOf, type Word } from "./transcript.ts";

const RAW_LINE = "13";

/** Narrow letters read faster and almost as well. A doubtful label is tried in the next style too. */
const QUICK: StripStyle = { size: 22, squeeze: 0.62, margin: 3, stretch: 1.6 };
const CAREFUL: StripStyle = { size: 24, squeeze: 1, margin: 3, stretch: 1.3 };
const ROOMY: StripStyle = { size: 21, squeeze: 0.9, margin: 7, stretch: 1.3 };
/** Chinese characters are not squeezed, and their models read at a greater height. */
const CJK_STYLES: StripStyle[] = [34, 30, 39].map((size) => ({
  height: 48,
  size,
  squeeze: 1,
  margin: 8,
  stretch: 1,
}));
const CJK_SURE = 0.9;
const SURE = 0.8;
/** Below this, something that is not even shaped like a word is an icon. */
const HOPELESS = 0.7;

/** Tesseract, reduced to reading one label that has already been found. */
export class Recognizer {
  private constructor(private readonly engine: OCREngine, private readonly isCjk: boolean) {}

  static async start({ path, bytes, isCjk }: Model): Promise<Recognizer> {
    const engine = await createOCREngine({ wasmBinary: Deno.readFileSync(assetPath("ocr/tesseract.wasm")) });
    try {
      engine.loadModel(bytes);
    } catch (cause) {
      throw unusableModel(path, cause);
    }
    // Strips are always dark on light, so Tesseract's second try on the negative is wasted.
    engine.setVariable("tessedit_do_invert", "0");
    return new Recognizer(engine, isCjk);
  }

  read(cutout: Cutout): Transcript {
    if (this.isCjk) return this.#readCjk(cutout);
    const { shape } = cutout;
    const whole = (style: StripStyle) => () => this.#words(cutout, style);
    const looks = shape.letters <= 2
      ? [whole(CAREFUL), whole(QUICK), whole(ROOMY)]
      : [whole(QUICK), whole(CAREFUL)];
    // Tesseract runs very short words together, and takes 11 for a letter. It reads their parts well.
    if (shape.spaces && shape.letters <= 12) {
      looks.push(() => this.#wordByWord(cutout));
    } else if (shape.columns === 2 || shape.columns === 3) looks.push(() => this.#digits(cutout));

    let best = transcriptOf(looks.shift()!(), shape);
    for (const look of looks) {
      if (best.merit >= SURE || best.confidence < HOPELESS && !shape.regular) break;
      const again = transcriptOf(look(), shape);
      if (again.merit > best.merit) best = again;
    }
    return best;
  }

  #readCjk(cutout: Cutout): Transcript {
    const looks: Transcript[] = [];
    for (const style of CJK_STYLES) {
      looks.push(cjkTranscriptOf(this.#words(cutout, style)));
      // What is no wider than one character is mostly an icon.
      if (looks.at(-1)!.merit >= CJK_SURE || cutout.shape.aspect < 1.3) break;
    }
    return looks.reduce((best, look) => look.merit > best.merit ? look : best);
  }

  #wordByWord(cutout: Cutout): Word[] {
    const words = partsOf(cutout, CERTAIN_SPACE).flatMap((part) => this.#words(part, CAREFUL));
    // In a font for tables, the gap beside a 1 is as wide as a space.
    return /[\d:.,$] \d|\d [:.,]/.test(words.map(({ text }) => text).join(" ")) ? [] : words;
  }

  #digits(cutout: Cutout): Word[] {
    const parts = partsOf(cutout, 0).flatMap((part) => this.#words(part, CAREFUL));
    const text = parts.map(({ text }) => text.trim()).join("");
    return /^\d+$/.test(text)
      ? [{ text, confidence: Math.min(...parts.map(({ confidence }) => confidence)) }]
      : [];
  }

  #words(cutout: Cutout, style: StripStyle): Word[] {
    const { width, height, data } = stripOf(cutout, style);
    const pixels = new Uint32Array(data.length);
    for (let at = 0; at < data.length; at++) pixels[at] = data[at]! * 0x010101 + 0xFF000000;
    this.engine.loadImage({ width, height, data: new Uint8ClampedArray(pixels.buffer) } as ImageData);
    this.engine.setVariable("tessedit_pageseg_mode", RAW_LINE);
    return this.engine.getTextBoxes("word");
  }
}
