// A core of the browser suites, through the extension. whole_suite.js runs them whole.
import { keeping } from "../support/browser.js";
import { debuggerSuites, syntheticSuites } from "../support/extension-suites.js";
import { runInOwnBrowser } from "../support/shared-suites.js";

const ELSEWHERE = "runs in make own-browser";

const IN_BOTH = [
  "shadow roots, open and closed",
  "scrolling shows the new screen",
  "a row that changes as the pointer arrives",
  "a cover that comes with the pointer",
  "typing stops when another",
  "every kind of control is filled",
  "each key has the code",
  "a clock is no effect",
  "going back within an app",
  "a cover over a frame",
  "effects cross frames",
  "going back can mean a frame's",
  "a new tab is listed",
  "tabs are opened, resized",
  "a hover reports",
  "HTML5 and pointer drags",
  "no tool lets a planted secret out",
  "screenshots mask secret fields",
  "add, complete, edit",
];
const WITH_DEBUGGER = [
  "controls that only act like",
  "input is trusted",
  "a script that the click imports",
  "frames of every kind",
  "a dialog is reported at once",
  "an armed answer serves",
  "a dialog during loading",
  "leaving a page with unsaved work",
  "a load that fails",
  "coordinates read off any screenshot",
  "workers and frames of other sites",
  "a failed request shows why",
  "a device and a colour scheme",
  "a PDF that is served only once",
  "no saved file holds a secret",
];

const withDebugger = keeping(await debuggerSuites(), [...IN_BOTH, ...WITH_DEBUGGER], ELSEWHERE);
const synthetic = keeping(await syntheticSuites(), IN_BOTH, ELSEWHERE);

Deno.test("the browser suites hold in the person's Chrome", (test) => runInOwnBrowser(test, withDebugger));
Deno.test("the browser suites hold as in Safari", (test) =>
  runInOwnBrowser(test, synthetic, { likeSafari: true }));
