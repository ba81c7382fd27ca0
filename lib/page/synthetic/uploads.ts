// Files arrive as bytes, since a page cannot be pointed at a path.
import { watcher } from "../acting/watcher.ts";
import { elementOf } from "../identity/handles.ts";
import { on } from "../probe/signals.ts";
import { type Point, Refusal } from "../protocol.ts";
import { Carried } from "./drag.ts";
import { announceValue } from "./editing.ts";
import { NOTICES } from "./notices.ts";
import { report } from "./reports.ts";

export interface SentFile {
  name: string;
  type: string;
  base64: string;
}

let chosenFor: HTMLInputElement | undefined;
let dropping: { carried: Carried; point: Point } | undefined;

/** Stands in for the system's chooser while `isActing`. At any other time, it is the person who wants it. */
export function listenForChoosers(isActing: () => boolean): void {
  const takeOver = (event: Event, input: unknown) => {
    if (!isActing() || !(input instanceof HTMLInputElement) || input.type !== "file") return;
    event.preventDefault();
    chosenFor = input;
    report({ kind: "chooser" });
  };
  on<FocusEvent>(globalThis, NOTICES.chooser, (event) => takeOver(event, event.relatedTarget));
  on(globalThis, "click", (event) => {
    const isPersons = event.isTrusted && (watcher.isInputSynthetic || !watcher.action);
    if (!isPersons) takeOver(event, event.composedPath()[0]);
  });
}

/** Without a handle, the files go to the input whose chooser was last opened. */
export function setFiles(files: SentFile[], handle?: number): void {
  const input = (handle === undefined ? chosenFor : elementOf(handle)) as HTMLInputElement;
  if (files.length > 1 && !input.multiple) {
    throw new Refusal("invalid_arguments", "paths must hold one file for this chooser.");
  }
  input.files = transferOf(files).files;
  announceValue(input);
}

export function offerFiles(point: Point, files: SentFile[]): void {
  dropping = { carried: new Carried(transferOf(files)), point };
  dropping.carried.over(point);
}

/** Drops the files, or without any, takes the offer back. */
export function endOffer(files?: SentFile[]): void {
  if (!dropping) return;
  if (files) dropping.carried.dataTransfer = transferOf(files);
  dropping.carried.end(dropping.point, files !== undefined);
  dropping = undefined;
}

function transferOf(files: SentFile[]): DataTransfer {
  const transfer = new DataTransfer();
  for (const { name, type, base64 } of files) {
    const binary = atob(base64);
    const bytes = new Uint8Array(binary.length).map((_, position) => binary.charCodeAt(position));
    transfer.items.add(new File([bytes], name, { type }));
  }
  return transfer;
}
