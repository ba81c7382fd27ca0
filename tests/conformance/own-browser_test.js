// The same jobs in other people's apps, where noracu's scripts come after the app's and input is synthetic.
import { sharedSuites } from "../support/browser.js";
import { runInOwnBrowser } from "../support/shared-suites.js";

const suites = await sharedSuites(["../conformance/apps"], []);

Deno.test("apps from npm work in the person's browser", (test) => runInOwnBrowser(test, suites));
