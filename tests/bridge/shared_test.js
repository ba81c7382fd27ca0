// The browser suites, run a second time through the extension. docs/own-browser.md says why some cases differ.
import { sharedSuites } from "../support/browser.js";
import { runInOwnBrowser } from "../support/shared-suites.js";

const suites = await sharedSuites(
  ["views", "identity", "fields", "outcomes", "frames", "interruptions", "pointer", "secrets", "todomvc"],
  // tests/extension tests what this driver does instead, but for dialogs on loading and leaving.
  [
    "input is trusted",
    "a dialog is reported at once",
    "an armed answer serves",
    "a dialog during loading",
    "leaving a page with unsaved work",
    "a download is kept",
    "a load that fails",
    "logs are filtered",
    "controls that only act like",
    // Word of the request can come after the page has answered.
    "a script that the click imports",
    // These two would take a third of the whole run.
    "huge and deep pages",
    "no picture passes the limits",
  ],
);

Deno.test("the browser suites hold in the person's browser", (test) => runInOwnBrowser(test, suites));
