import { untilMutation } from "./mutations.ts";

/** Not `element.labels`, which searches the whole document for each element. */
export function labelsOf(element: Element): HTMLLabelElement[] {
  return "labels" in element ? labelsByControl(element.getRootNode() as ParentNode).get(element) ?? [] : [];
}

const labelsByControl = untilMutation((root: ParentNode) =>
  Map.groupBy(root.querySelectorAll("label"), (label): Element | null => label.control)
);
