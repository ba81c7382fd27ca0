import { untilMutation } from "./mutations.ts";

/** Not `element.labels`, which searches the whole document for each element. */
export function labelsOf(element: Element): HTMLLabelElement[] {
  // An isolated world does not see a custom element's own properties.
  return "labels" in element || element.localName.includes("-")
    ? labelsByControl(element.getRootNode() as ParentNode).get(element) ?? []
    : [];
}

const labelsByControl = untilMutation((root: ParentNode) =>
  Map.groupBy(root.querySelectorAll("label"), controlOf)
);

/** The field that a label names. Where a page has used an id twice, that is the one inside the label. */
export function controlOf(label: Element): Element | undefined {
  if (!(label instanceof HTMLLabelElement)) return undefined;
  const inner = label.querySelector("input");
  return inner?.id && inner.id === label.htmlFor ? inner : label.control ?? undefined;
}
