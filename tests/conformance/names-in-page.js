import { accessibleName } from "../../lib/page/dom/names.ts";
import { computeAccessibleName } from "../apps/node_modules/dom-accessibility-api/dist/index.mjs";

globalThis.namers = {
  noracu: (element) => accessibleName(element),
  library: (element) => computeAccessibleName(element, { computedStyleSupportsPseudoElements: true }),
};
