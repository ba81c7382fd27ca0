// Tools that start, steer and close the browser.
import * as z from "zod";
import { arg, exactlyOne } from "../../core/arguments.ts";
import type { Line } from "../../core/content.ts";
import { ToolError } from "../../core/errors.ts";
import { type Call, defineTool, type Result, type Tool } from "../../core/tool.ts";
import { leniently } from "../document.ts";
import { navigate } from "../navigation.ts";
import type { Page } from "../page.ts";
import type { BrowserSession, LaunchOptions } from "../session.ts";
import { viewAfter } from "../views.ts";
import { url } from "./arguments.ts";

const side = z.int().min(200).max(4_000);

export function steeringTools(session: BrowserSession): Tool[] {
  /** Refuses a bad address before any step of a batch has run. */
  const checkUrl = (typed?: string) =>
    /\[redacted[ \]]/.test(typed ?? "")
      ? "url holds the mark of a secret, and so is not the real address. Click the link instead"
      : void (typed !== undefined && session.reach.resolve(typed));
  return [
    defineTool({
      name: "browser_launch",
      description: "Optional: other tools launch Chromium on demand. chrome and safari are the person's own.",
      schema: z.strictObject({
        browser: z.enum(["chromium", "chrome", "safari"]).optional(),
        headless: z.boolean().optional(),
        profile: z.enum(["persistent", "temporary"]).optional(),
        cdp_port: z.int().min(1).max(65_535).optional(),
      }),
      effect: (options) => isBuiltIn(options) ? "navigate" : "private",
      worstEffect: "navigate",
      idempotent: true,
      check: (options) =>
        (options.cdp_port !== undefined && (options.browser ?? "chromium") !== "chromium") ||
          (!isBuiltIn(options) && (options.headless || options.profile === "temporary"))
          ? "headless and profile apply only to noracu's own Chromium, and cdp_port only to chromium"
          : undefined,
      run: (options, call) => launch(session, options, call),
    }),
    defineTool({
      name: "browser_navigate",
      description: "Open a url, or move in history. Returns the view.",
      schema: z.strictObject({
        url: url.optional(),
        action: z.enum(["back", "forward", "reload"]).optional(),
      }),
      effect: "navigate",
      check: (args) => exactlyOne(args, "url", "action") ?? checkUrl(args.url),
      run: ({ url, action }, call) => navigate(session, action ?? session.reach.resolve(url!), call),
    }),
    defineTool({
      name: "browser_tabs",
      description:
        "List, open, select, close or resize tabs. emulate takes a device (iPhone 15) and color_scheme; with neither it resets.",
      schema: z.strictObject({
        action: z.enum(["list", "new", "select", "close", "resize", "emulate"]).optional(),
        tab_id: arg.index.optional(),
        url: url.optional(),
        width: side.optional(),
        height: side.optional(),
        device: z.string().min(1).max(100).optional(),
        color_scheme: z.enum(["light", "dark"]).optional(),
      }),
      effect: ({ action = "list" }) => action === "list" ? "observe" : "navigate",
      worstEffect: "navigate",
      check({ action = "list", tab_id, url, width, height, device, color_scheme }) {
        if (action === "select" && tab_id === undefined) return "tab_id is required to select";
        if (action === "resize" && (width === undefined || height === undefined)) {
          return "width and height are required to resize";
        }
        if (action !== "new" && url !== undefined) return "url goes only with action new";
        if (action !== "emulate" && (device || color_scheme)) {
          return "device and color_scheme go only with action emulate";
        }
        return checkUrl(url);
      },
      async run({ action = "list", tab_id, url, width, height, device, color_scheme }, call) {
        if (action === "new") {
          const { id } = await session.openTab(call);
          const result = url === undefined
            ? await session.withNews({}, call)
            : await navigate(session, session.reach.resolve(url), call);
          return { ...result, notes: [`now in tab ${id}`, ...result.notes ?? []] };
        }
        const page = await pageWithId(session, tab_id, call);
        if (action === "select") await session.select(page);
        if (action === "resize") await page.tab.resize(width!, height!);
        if (action === "emulate") await page.watch(page.tab.emulate({ device, colorScheme: color_scheme }));
        // The page hears of either with its next frame.
        if (action === "resize" || action === "emulate") {
          await leniently(page.read((document) => document.ask("pause")));
        }
        if (action === "close") await closeTab(session, page, call);
        if (action === "list" || action === "close" || !session.isCurrent(page)) {
          return session.withNews({ content: { lines: await tabLines(session, call) } }, call);
        }
        return session.run(
          call,
          async () => ({
            notes: device
              ? ["the server sees the device from the next load on; reload if the page depends on that"]
              : [],
            view: await viewAfter(page, call),
          }),
        );
      },
    }),
    defineTool({
      name: "browser_close",
      description: "Close the browser.",
      schema: z.strictObject({}),
      effect: "navigate",
      idempotent: true,
      async run() {
        const { running, downloads } = session;
        await session.close();
        return {
          events: downloads?.takeNews(),
          notes: [
            !running
              ? "no browser was open"
              : isBuiltIn(running)
              ? "closed"
              : "disconnected; the browser stays open",
          ],
        };
      },
    }),
  ];
}

function isBuiltIn({ browser = "chromium", cdp_port }: LaunchOptions): boolean {
  return browser === "chromium" && cdp_port === undefined;
}

async function launch(session: BrowserSession, options: LaunchOptions, call: Call): Promise<Result> {
  const { running } = session;
  if (!running) {
    await session.launch(options, call);
    return session.withNews({ notes: [isBuiltIn(options) ? "launched" : "connected"] }, call);
  }
  const defaults: LaunchOptions = {
    browser: "chromium",
    profile: "persistent",
    headless: session.services.settings.headless,
  };
  const inForce = { ...defaults, ...running };
  const isSame = options.cdp_port === running.cdp_port &&
    Object.entries(options).every(([name, value]) => inForce[name as keyof LaunchOptions] === value);
  if (isSame) return session.withNews({ notes: ["already running"] }, call);
  // Replacing it unasked would lose its tabs, and ignoring the options could use the wrong profile.
  throw new ToolError(
    running.cdp_port ? "policy_denied" : "launch_failed",
    `${
      running.cdp_port ? "a DevTools session is open" : "a browser is running with other options"
    }. Call browser_close first.`,
  );
}

async function pageWithId(session: BrowserSession, id: number | undefined, call: Call): Promise<Page> {
  const current = await session.current(call);
  const page = id === undefined ? current : (await session.pages(call)).find((page) => page.id === id);
  if (!page) {
    throw new ToolError("invalid_arguments", `tab_id ${id} is not open.`, {
      details: await tabLines(session, call),
    });
  }
  return page;
}

async function closeTab(session: BrowserSession, page: Page, call: Call): Promise<void> {
  const isLast = (await session.pages(call)).length === 1;
  await (isLast ? session.replace(page, call) : page.tab.close());
  await session.current(call);
}

async function tabLines(session: BrowserSession, call: Call): Promise<Line[]> {
  return Promise.all((await session.pages(call)).map(async (page) => {
    const { url, title } = await page.tab.summary();
    const states = [
      ...(session.isCurrent(page) ? ["current"] : []),
      ...(page.state.dialog ? ["dialog open"] : []),
    ];
    // A page without a title goes by its address.
    return {
      parts: [
        { role: `tab ${page.id}`, name: url.includes(title) ? undefined : page.shown(title), states },
        page.shown(url),
      ],
    };
  }));
}
