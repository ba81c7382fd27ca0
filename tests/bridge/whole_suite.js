// The browser suites and the jobs in other people's apps, whole, through the extension.
import { sharedSuites, skipping } from "../support/browser.js";
import { debuggerSuites, syntheticSuites } from "../support/extension-suites.js";
import { runInOwnBrowser } from "../support/shared-suites.js";

const apps = await sharedSuites([
  "../conformance/apps",
  "../conformance/editors",
  "editors",
  "gestures",
  "choices",
  "drawn-controls",
  "targets",
  "appearance",
  "brevity",
]);
const [withDebugger, synthetic] = [await debuggerSuites(), await syntheticSuites()];
const likeSafari = true;
const appsInSafari = skipping(apps, {
  "a listener that was added before noracu's scripts arrived is not seen": [
    "SortableJS",
    "a wrapper does not hide",
    "handles, empty drop zones",
  ],
});

Deno.test("the browser suites hold in the person's Chrome", (test) => runInOwnBrowser(test, withDebugger));
Deno.test("the browser suites hold as in Safari", (test) => runInOwnBrowser(test, synthetic, { likeSafari }));
Deno.test("apps from npm work in the person's Chrome", (test) => runInOwnBrowser(test, apps));
Deno.test("apps from npm work as in Safari", (test) => runInOwnBrowser(test, appsInSafari, { likeSafari }));
