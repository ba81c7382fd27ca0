// All that the server can ask of a page. Arguments and results travel as JSON.
import { holdsAltered, noteLines } from "./acting/additions.ts";
import { aimThroughFrame, throughFrame } from "./acting/aim.ts";
import { type Baseline, baselineFrom } from "./acting/baseline.ts";
import { CHOICE_METHODS } from "./acting/choice.ts";
import { DRAG_METHODS } from "./acting/drag.ts";
import {
  focusToSubmit,
  hasLineBreakAfter,
  leaveField,
  nextKeys,
  pasteValue,
  readBack,
  readPasted,
  readyField,
  selectValue,
  setDirectly,
} from "./acting/fields.ts";
import { acceptsDrop, planUpload } from "./acting/files.ts";
import { beginKeys, describeFocus, focusField, keyProgress } from "./acting/focus.ts";
import { untilDrawn, untilFilled, untilLoaded } from "./acting/loading.ts";
import {
  aimAt,
  aimAtPagePoint,
  aimAtViewportPoint,
  beginClick,
  beginPointer,
  driftOfPress,
} from "./acting/pointer.ts";
import { scroll } from "./acting/scroll.ts";
import { insertSecret, isForSecrets, requireFit } from "./acting/secret-entry.ts";
import { pause, settle, untilQuiet } from "./acting/settle.ts";
import { sliderState } from "./acting/slider.ts";
import { watcher } from "./acting/watcher.ts";
import { wheelProgress } from "./acting/wheel.ts";
import { type Backdrop, setBackdrop } from "./dom/colours.ts";
import { judgeAllTexts } from "./dom/fragments.ts";
import { learnCopies } from "./dom/secrets.ts";
import { nextFrame } from "./dom/timing.ts";
import { backdropOf } from "./dom/visibility.ts";
import { checkEdit, findPhrase, leaveEdited, pasteEdit, selectPhrase } from "./editors/phrase.ts";
import { focusedScreen, paintedTerminals } from "./editors/terminal.ts";
import { readField } from "./editors/text.ts";
import { elementOf, publish } from "./identity/handles.ts";
import { excerpts } from "./reading/excerpt.ts";
import { find, isPresent } from "./reading/find.ts";
import { locate } from "./reading/locate.ts";
import { areSame, controlAt, namesOf, surroundingsFor } from "./reading/naming.ts";
import { fetchOwnFile } from "./reading/own-file.ts";
import {
  cornersOf,
  drawLabels,
  geometry,
  heightScrolledAway,
  maskFrame,
  maskSecrets,
  restorePicture,
  untoldText,
} from "./reading/picture.ts";
import {
  hideFromPrint,
  printedText,
  printOnly,
  restoreAfterPrint,
  withholdFromPrint,
} from "./reading/print.ts";
import { readOn } from "./reading/readers.ts";
import { readPage, snapshot, type SnapshotOptions } from "./reading/snapshot.ts";
import { beginTable, readTable } from "./tables/reading.ts";
import { findTables } from "./tables/rows.ts";

export const METHODS = {
  /** A frame cannot see what lies behind it, so it is told. */
  about(backdrop?: Backdrop) {
    if (backdrop) setBackdrop(backdrop);
    return { title: document.title, contentType: document.contentType };
  },
  backdropOf: (handle: number) => backdropOf(elementOf(handle)),
  async snapshot(options: SnapshotOptions) {
    let screen: Baseline | undefined;
    const chunk = await snapshot(options, (lines, skipped) => screen = baselineFrom(lines, skipped));
    if (options.root === undefined) watcher.markAsTold(false, screen);
    return chunk;
  },
  readPage,
  readOn,
  judgeAllTexts,
  find,
  isPresent,
  locate,
  namesOf,
  surroundingsFor,
  controlAt,
  areSame,
  excerpts: (handles: number[]) => publish(excerpts(handles.map(elementOf))),
  check: (handles: number[]) => void handles.forEach(elementOf),
  lateChanges(most?: number) {
    const { changes, needsView } = watcher.takeLateChanges(most);
    return { changes: [...watcher.takeFailures(), ...changes], needsView };
  },

  untilLoaded,
  untilDrawn,
  untilFilled,
  nextFrame,

  aimAt,
  aimAtPagePoint,
  aimThroughFrame,
  throughFrame,
  ...DRAG_METHODS,
  ...CHOICE_METHODS,
  sliderState,
  aimAtViewportPoint,
  beginPointer,
  beginClick,
  driftOfPress,
  beginKeys: (handle?: number) => beginKeys(handle === undefined ? undefined : elementOf(handle)),
  pause,
  untilQuiet,
  settle,
  resume: () => watcher.resume(),
  abandon: () => watcher.end(),

  readyField,
  setDirectly,
  isForSecrets,
  requireFit,
  insertSecret,
  focusField,
  readBack: (fields: [handle: number, value: string][]) => fields.map((field) => readBack(...field)),
  describeFocus,
  keyProgress,
  pasteValue,
  readPasted,
  nextKeys,
  selectValue,
  leaveField,
  hasLineBreakAfter,
  noteLines,
  holdsAltered,
  readField,
  paintedTerminals,
  focusedScreen,
  findPhrase,
  selectPhrase,
  pasteEdit,
  leaveEdited,
  checkEdit,
  focusToSubmit,
  scroll,
  wheelProgress,
  planUpload,
  acceptsDrop,

  geometry,
  heightScrolledAway,
  cornersOf,
  untoldText,
  learnCopies,
  maskSecrets,
  maskFrame,
  drawLabels,
  restorePicture,

  isParsed: () => document.readyState !== "loading",
  fetchOwnFile,
  findTables,
  beginTable,
  readTable,
  printOnly,
  printedText,
  withholdFromPrint,
  hideFromPrint,
  restoreAfterPrint,
};

export type AgentMethods = typeof METHODS;
