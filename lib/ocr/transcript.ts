import type { LabelShape } from "./cutout.ts";

export interface Word {
  text: string;
  confidence: number;
}

export interface Transcript extends Word {
  /** Its confidence, less a penalty for each character or space that the marks show and the text lacks. */
  merit: number;
  /** The shares of the label's width, at its left and right, that turned out to be icons. */
  icons: [number, number];
}

/** What Tesseract makes of a magnifying glass, a bullet or a chevron that is exactly as tall as the letters. */
const LEADING_ICON = /^(?:Q|[©®@«<>»*|=]{1,2}) (?=\S)/;
const TRAILING_ICON = /(?<=\S) [©®@«<>»]$/;

/** Joins Tesseract's words, and undoes its known slips where the label's shape contradicts them. */
export function transcriptOf(all: Word[], shape: LabelShape): Transcript {
  const words = all.filter(({ text }) => text.trim());
  let text = words.map((word) => word.text.trim()).join(" ");
  if (!shape.opensSmall) text = text.replace(/^[‘'"“_.,-]+ ?/, "");
  if (!shape.closesSmall) text = text.replace(/ ?[’'"”_.,-]+$/, "");
  // These letters differ from their capitals only in size.
  if (shape.opensTall && text.length === shape.columns) {
    text = text.replace(/^[cosuvwxz]/, (first) => first.toUpperCase());
  }
  const lacking = Math.max(0, shape.columns - [...text.replaceAll(" ", "")].length) +
    Math.max(0, shape.spaces - (words.length - 1));
  const icons: Transcript["icons"] = [
    LEADING_ICON.test(text) ? shape.secondWord : 0,
    TRAILING_ICON.test(text) ? shape.lastWord : 0,
  ];
  if (icons[0]) text = text.replace(LEADING_ICON, "");
  if (icons[1]) text = text.replace(TRAILING_ICON, "");
  text = text
    // In most interface fonts a capital I is a plain bar.
    .replace(/(?<=^| )\|(?= \p{Ll}|['’]\p{Ll})/gu, "I")
    .replace(/^0(?=K$)|(?<=\b(?:i|mac|iPad))0(?=S\b)/g, "O")
    // Apple's clocks have a hair space here.
    .replace(/(?<=\d:\d\d)(?=[AP]M\b)/g, " ");

  const confidence = confidenceOf(words);
  return { text, confidence, merit: confidence - Math.min(lacking, 2) * 0.18, icons };
}

/** Tesseract puts spaces between the words of Chinese and Japanese, which are written without. */
export function cjkTranscriptOf(all: Word[]): Transcript {
  const words = all.filter(({ text }) => text.trim());
  const text = words.map((word) => word.text.trim()).join(" ").replace(
    / (?=[\u3000-\u9fff])|(?<=[\u3000-\u9fff]) /g,
    "",
  );
  const confidence = confidenceOf(words);
  // One doubtful character spoils a label, however sure the rest are.
  const merit = (confidence + Math.min(confidence, ...words.map((word) => word.confidence))) / 2;
  return { text, confidence, merit, icons: [0, 0] };
}

function confidenceOf(words: Word[]): number {
  const length = words.reduce((sum, word) => sum + word.text.length, 0);
  return words.reduce((sum, word) => sum + word.confidence * word.text.length / length, 0);
}
