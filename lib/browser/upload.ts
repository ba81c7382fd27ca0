import { within } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import type { Call, Result } from "../core/tool.ts";
import { approveUploads } from "../policy/uploads.ts";
import { Action } from "./action.ts";
import type { ElementRef } from "./document.ts";
import type { Page } from "./page.ts";
import { clickOn } from "./pointer.ts";
import type { FileChooser } from "./tab-state.ts";
import { aimAt, resolveTarget, type Target } from "./targets.ts";

const CHOOSER_PATIENCE_MS = 2_000;

export function upload(page: Page, call: Call, target: Target, paths: string[]): Promise<Result> {
  return Action.on(page, call, async (action) => {
    const element = await resolveTarget(page, target);
    const { document } = element;
    const documents = [...document.owners.map((owner) => owner.document), document];
    const hosts = new Set(documents.map(({ url }) => new URL(url).host).filter(Boolean));
    const files = await approveUploads(
      paths,
      [...hosts].join(" and ") || "this page",
      page.services,
      call.signal,
    );

    page.tab.input.requireCarriable?.(files);
    const plan = await document.ask("planUpload", element.handle, files.length);
    if (plan.way === "input") {
      await action.beginKeys({ document, handle: plan.handle });
      await action.send(() => document.frame.setFiles(plan.handle, files));
    } else if (plan.way === "chooser" || !await dropOn(page, action, element, files)) {
      await chooseThrough(page, action, element, files);
    }
    return action.finish();
  });
}

async function dropOn(page: Page, action: Action, element: ElementRef, files: string[]): Promise<boolean> {
  const { point } = await aimAt(element);
  await action.beginKeys(element);
  let isDropped = false;
  await action.send(async () => {
    isDropped = await page.tab.input.dropFiles(point, files, () => element.document.ask("acceptsDrop"));
  });
  return isDropped;
}

async function chooseThrough(
  page: Page,
  action: Action,
  element: ElementRef,
  files: string[],
): Promise<void> {
  const { promise: opened, resolve } = Promise.withResolvers<FileChooser>();
  page.state.onChooser = resolve;
  try {
    await clickOn(page, action, element);
    const chooser = await within(opened, CHOOSER_PATIENCE_MS, () => undefined);
    if (chooser) return await action.send(() => chooser.choose(files));
  } finally {
    page.state.onChooser = undefined;
  }
  const { changes } = await action.finish(false);
  action.call.delivery.confirm();
  throw new ToolError(
    "not_actionable",
    "the element was clicked, but opened no file chooser and takes no drop.",
    { details: changes },
  );
}
