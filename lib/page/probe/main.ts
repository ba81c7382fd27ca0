// Runs in the page's own world, before the page's scripts where the driver can arrange that.
import { installProbe } from "./install.ts";

installProbe();
