/** A command line that cannot be run. The message says what to change. */
export class UsageError extends Error {}

export const HELP = `noracu lets an MCP client operate Mac apps, a browser and an iPhone.

Usage:
  noracu                        Serve MCP on stdio
  noracu doctor [--json]        Check this machine, and say how to fix each problem
  noracu config <client>        Print the entry for claude-code, claude-desktop, cursor, vscode or codex
  noracu call <tool> [json]…    Run tools in order, stopping at the first failure
  noracu call --session <name> <tool> [json]…
                                The same, in a server that keeps its browser and indexes between commands
  noracu session list           Show those servers
  noracu session stop <name>    End one; it also ends after 30 idle minutes
  noracu sign-in [url]          Open noracu's browser profile with no automation attached, for you to sign in
  noracu run <flow.json> [name=value]…
                                Replay a flow with no model, stopping at the first step that fails
  noracu skill                  Print a SKILL.md that teaches a coding agent these commands
  noracu ocr <image> [--json]   Read the labels in a PNG or JPEG; --json gives their places
  noracu extension install <chrome|safari>
                                Set up the extension that lets an agent use your own browser
                                For safari, --output <folder> and --identity <signer> build it unattended
  noracu selftest               On a Mac, try each native primitive and print a report
  noracu --help | --version

Example:
  noracu call browser_navigate '{"url":"example.com"}' browser_read

Settings are environment variables. A switch takes 1 or 0.
  NORACU_LAYERS                 Which of mac,browser,phone to serve
  NORACU_READ_ONLY              Only look, and steer noracu's own browser
  NORACU_ALLOW_HOSTS            Load only these hosts, as in example.com,*.example.com
  NORACU_DENY_HOSTS             Never load these hosts
  NORACU_INSECURE_HOSTS         Accept these hosts' invalid certificates
  NORACU_DENY_APPS              Apps that get no input
  NORACU_UPLOAD_DIRS            Folders that uploads may come from unasked
  NORACU_STOP_FILE              No input is sent while it exists (~/.noracu/stop)
  NORACU_USER_IDLE_S            Seconds that you must be idle before physical input (2)
  NORACU_UNATTENDED             Never ask for approval
  NORACU_ALLOW_EVAL             Let browser_evaluate run scripts
  NORACU_DISABLE_EVAL           Forbid that, whatever else is set
  NORACU_ALLOW_FILE_URL         Allow file: pages
  NORACU_ALLOW_CDP              Attach to DevTools ports that noracu opened (1), or to any local one (any)
  NORACU_CHROMIUM               The browser to drive
  NORACU_HEADLESS               Show no browser window
  NORACU_DISABLE_AUTO_INSTALL   Never download a browser
  NORACU_OCR_MODEL              A .traineddata file, for a language other than English
  NORACU_HOME                   Where profiles, downloads and tokens are kept (~/.noracu)
  NORACU_TRACE                  A file that gets one line for each call
  NORACU_RECORD                 A file that gets the calls of this server as a flow
  NORACU_LOG                    A file for diagnostics: causes, stacks, workers' stderr

The exit code is 1 when a call or check fails, and 2 for a bad command line or setting.`;
