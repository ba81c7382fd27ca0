/** A command line that cannot be run. The message says what to change. */
export class UsageError extends Error {}

export const HELP = `noracu lets an MCP client operate Mac apps, a browser and an iPhone.

Usage:
  noracu                      Serve MCP on stdio
  noracu call <tool> [json]…  Run tools in order, stopping at the first failure
  noracu ocr <image>          Read the labels in a PNG or JPEG; --json gives their places
  noracu selftest             On a Mac, try each native primitive and print a report
  noracu --help | --version

Settings are NORACU_* environment variables; docs/settings.md lists them.`;
