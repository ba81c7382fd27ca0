// `import()` cannot be wrapped, so what follows it runs in a task of no known cause. Such a task is presumed to be
// the action's if it comes right after one of the action's own, or after a script that one of those asked for.

const AFTER_TASK_MS = 30;
/** A large script takes this long to compile. */
const AFTER_SCRIPT_MS = 500;
const MOST_TIMES = 200;

const now = performance.now.bind(performance);
/** When the action's tasks began and ended, and when its scripts arrived. */
let times: number[] = [];
let scriptAt = -Infinity;
let observer: PerformanceObserver | undefined;

export function resetHandover(): void {
  times = [];
  scriptAt = -Infinity;
  if (observer) return;
  observer = new PerformanceObserver((list) => noteScripts(list.getEntries()));
  observer.observe({ type: "resource" });
}

export function noteActionTask(): void {
  if (times.length < MOST_TIMES) times.push(now());
}

export function isHandedOver(): boolean {
  noteScripts(observer?.takeRecords() ?? []);
  return now() - (times.at(-1) ?? -Infinity) < AFTER_TASK_MS || now() - scriptAt < AFTER_SCRIPT_MS;
}

function noteScripts(entries: PerformanceEntry[]): void {
  for (const { initiatorType, name, startTime, responseEnd } of entries as PerformanceResourceTiming[]) {
    const isScript = initiatorType === "script" || /\.m?js(\?|$)/.test(name);
    if (!isScript || !times.some((time) => Math.abs(startTime - time) < AFTER_TASK_MS)) continue;
    times.push(scriptAt = Math.max(scriptAt, responseEnd));
  }
}
