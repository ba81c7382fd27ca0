// What the page as a whole is about. A control outside any row, such as a record's Delete, acts on that.
import { captionContinues } from "../../loop/identity.ts";
import { untilMutation } from "../dom/mutations.ts";
import { collapse } from "../dom/names.ts";
import { closest, matches } from "../dom/tree.ts";

export interface Subject {
  route: string;
  title: string;
}

const titleNow = untilMutation<void, string>(() =>
  collapse(
    (document.querySelector("main h1") ?? document.querySelector("h1"))?.textContent.slice(0, 200) ?? "",
  )
);

export function subjectNow(): Subject {
  return {
    route: location.pathname + location.search + (/^#[/!]/.test(location.hash) ? location.hash : ""),
    title: titleNow(),
  };
}

/** Links say where they lead, and a site's own bars stay the same from record to record. */
export function dependsOnSubject(element: Element): boolean {
  return element.localName !== "a" &&
    !closest(
      element,
      (ancestor) =>
        matches(ancestor, "nav,aside,body > header,[role=navigation],[role=banner],[role=search]"),
    );
}

export function isSameSubject(seen: Subject, now: Subject): boolean {
  if (seen.route === now.route) return seen.title === now.title || captionContinues(seen.title, now.title);
  const idsIn = (route: string) => route.split("?", 1)[0]!.match(/[^/#]*\d[^/#]*/g)?.join();
  return seen.title === now.title && idsIn(seen.route) === idsIn(now.route);
}
