// The real session server, with a short idle time.
import { serveSession } from "../../lib/cli/session/server.ts";

Deno.exit(await serveSession(Deno.args[0], Number(Deno.args[1])));
