import { textLines } from "../core/content.ts";
import { ToolError } from "../core/errors.ts";
import type { Call } from "../core/tool.ts";
import type { Services } from "../loop/services.ts";
import { OcrError, type Reading, ScreenReader } from "../ocr/reader.ts";
import type { Settings } from "../policy/settings.ts";
import { type Holder, permissionAdvice } from "./advice.ts";
import type { ActResult, EngineProtocol, Look, LookRequest } from "./native/engine-protocol.ts";
import type { App, DesktopState, HelperProtocol, HelperStatus, Program } from "./native/helper-protocol.ts";
import { type Launchers, systemLaunchers } from "./native/processes.ts";
import { NativeError, NativeWorker } from "./native/worker.ts";

/** A walk gives up after 6 s, and one message to an app after 3 s. A look may walk twice. */
const ENGINE_TIMEOUT_MS = 22_000;
/** The helper waits 20 s for a launch. For a capture it waits 8 s for its turn, then twice 4 s. */
const HELPER_TIMEOUTS_MS: Partial<Record<keyof HelperProtocol, number>> = { launch: 22_000, capture: 18_000 };
/** No other process can capture until one that has done so exits. So each serves only for this long. */
const CAPTURER_LIFE_MS = 2_000;
/** The engine frees nothing, so it is replaced after reading this many elements. */
const ENGINE_LIFE_NODES = 200_000;
/** An event that follows one of noracu's own this closely is taken for that one. */
const OWN_INPUT_SLACK_S = 0.1;

const KEEPER_OPERATIONS = new Set<keyof HelperProtocol>([
  "pasteboardSave",
  "pasteboardWrite",
  "pasteboardRestore",
]);

const PERMISSIONS = {
  accessibility_denied: "accessibility",
  screen_recording_denied: "screenRecording",
} as const;

const shared = new WeakMap<Services, Desktop>();

/** The Mac, as the engine and the helper show it. Their failures come out as `ToolError`s. */
export class Desktop {
  /** While the person is being asked, no input goes anywhere. */
  asking = false;
  readonly reader: ScreenReader;
  #engine: NativeWorker<EngineProtocol>;
  #helper: NativeWorker<HelperProtocol>;
  #capturer: NativeWorker<HelperProtocol>;
  /** It holds the person's clipboard during a paste, and does nothing else that could hang or crash it. */
  #keeper: NativeWorker<HelperProtocol>;
  #capturerLife?: AbortSignal;
  #requested = new Set<string>();
  #status?: HelperStatus;
  #nodesRead = 0;
  #personActiveAt = -Infinity;

  /** One for each server, so that its layers share one engine, one helper and one OCR reader. */
  static of(services: Services, launchers?: Launchers): Desktop {
    if (!shared.has(services)) shared.set(services, new Desktop(services.settings, launchers));
    return shared.get(services)!;
  }

  constructor(readonly settings: Settings, launchers = systemLaunchers(settings)) {
    this.#engine = new NativeWorker(launchers.engine);
    this.#helper = new NativeWorker(launchers.helper);
    this.#capturer = new NativeWorker(launchers.helper);
    this.#keeper = new NativeWorker(launchers.helper);
    this.reader = new ScreenReader(settings.ocrModel);
  }

  engine<Op extends keyof EngineProtocol>(op: Op, args: EngineProtocol[Op]["args"]) {
    return this.#explained(this.#engine.request(op, args, ENGINE_TIMEOUT_MS));
  }

  helper<Op extends keyof HelperProtocol>(
    op: Op,
    args: HelperProtocol[Op]["args"],
    timeoutMs = HELPER_TIMEOUTS_MS[op],
  ) {
    const worker = KEEPER_OPERATIONS.has(op) ? this.#keeper : this.#helper;
    if (op !== "capture") return this.#explained(worker.request(op, args, timeoutMs));
    return this.#explained(this.#capturer.request(op, args, timeoutMs).finally(() => this.#limitCapturer()));
  }

  #limitCapturer(): void {
    if (this.#capturerLife?.aborted === false) return;
    this.#capturerLife = AbortSignal.timeout(CAPTURER_LIFE_MS);
    this.#capturerLife.addEventListener("abort", () => this.#capturer.retire());
  }

  /** From a new process, because each keeps its first answer on Screen Recording. */
  async freshStatus(): Promise<HelperStatus> {
    const [, status] = await Promise.all([
      this.#capturer.retire(),
      this.#explained(this.#capturer.request("status", {})),
      this.#capturer.retire(),
    ]);
    return status;
  }

  /** Use only references from the latest look: any look may start a new engine. */
  async look(request: LookRequest): Promise<Look> {
    if (this.#nodesRead > ENGINE_LIFE_NODES && !request.windowRef) {
      this.#nodesRead = 0;
      await this.#engine.retire();
    }
    const look = await this.engine("look", request);
    this.#nodesRead += look.cost;
    return look;
  }

  /** One accessibility step, as a piece of the call's input. The caller has checked the guards. */
  async act(call: Call, request: EngineProtocol["act"]["args"]): Promise<ActResult> {
    call.delivery.commit();
    const result = await this.engine("act", request).catch((error: ToolError) => {
      const { code } = (error.cause ?? {}) as Partial<NativeError>;
      // An error from an engine that is still running means that the step was not taken.
      if (code !== "hung" && code !== "died") call.delivery.retract();
      throw error;
    });
    if (result.status === "unsupported") call.delivery.retract();
    this.#nodesRead += result.after?.cost ?? 0;
    return result;
  }

  async state(): Promise<DesktopState> {
    const state = await this.helper("desktop", {});
    // Posted events reset the system's idle time, so only an event after noracu's last one is the person's.
    if (state.idleSeconds < (state.secondsSinceOwnInput ?? Infinity) - OWN_INPUT_SLACK_S) {
      this.#personActiveAt = performance.now() - state.idleSeconds * 1000;
    }
    return state;
  }

  /** As of the latest `state`. */
  get personIdleSeconds(): number {
    return (performance.now() - this.#personActiveAt) / 1000;
  }

  /** The apps that started this server, outermost first. */
  async hosts({ apps }: DesktopState): Promise<App[]> {
    const { lineage, responsiblePid } = this.#status ??= await this.helper("status", {});
    // Launch Services sets this for an app, and it survives where ancestry does not, as under tmux.
    const inherited = Deno.env.get("__CFBundleIdentifier");
    return [
      ...[responsiblePid, ...lineage.toReversed()].flatMap((pid) => apps.filter((app) => app.pid === pid)),
      ...apps.filter((app) => inherited && app.bundleId === inherited),
    ];
  }

  /** Whom macOS gives this server's permissions to. Usually the host, but Claude Desktop disowns its servers. */
  async holder(state: DesktopState): Promise<Holder | undefined> {
    const [host] = await this.hosts(state);
    const { responsiblePid } = this.#status!;
    if (responsiblePid === undefined || responsiblePid === host?.pid) return host;
    const program = await this.identify(state, responsiblePid);
    return program ? { ...program, isBare: !program.path?.endsWith(".app") } : host;
  }

  /** Extensions and services that draw in other apps' windows are often not listed as apps. */
  async identify({ apps }: DesktopState, pid: number): Promise<App | Program | undefined> {
    return apps.find((app) => app.pid === pid) ?? (await this.helper("identify", { pid })).program;
  }

  readText(capture: Uint8Array): Promise<Reading[]> {
    return this.reader.read(capture).catch((cause) => {
      throw cause instanceof OcrError
        ? new ToolError("capture_failed", `${cause.message}.`, { cause })
        : cause;
    });
  }

  async close(): Promise<void> {
    const parts = [this.#engine, this.#helper, this.#capturer, this.#keeper, this.reader];
    await Promise.all(parts.map((one) => one.close()));
  }

  async #explained<T>(request: Promise<T>): Promise<T> {
    try {
      return await request;
    } catch (cause) {
      throw cause instanceof NativeError ? await this.#explain(cause) : cause;
    }
  }

  async #explain(cause: NativeError): Promise<ToolError> {
    switch (cause.code) {
      case "accessibility_denied":
      case "screen_recording_denied": {
        const kind = PERMISSIONS[cause.code];
        const holder = await this.state().then((state) => this.holder(state)).catch(() => undefined);
        if (!this.#requested.has(kind)) {
          this.#requested.add(kind);
          await this.helper("requestAccess", { kind }).catch(() => {});
        }
        // Grants are read once for each process, so the next call starts with fresh ones.
        await (kind === "accessibility" ? this.#engine : this.#capturer).retire();
        return new ToolError("permission_missing", permissionAdvice(kind, holder), { cause });
      }
      case "gone":
        return new ToolError("element_no_longer_valid", "the element, window or app is gone. Look again.", {
          cause,
        });
      case "no_answer":
      case "hung":
        return new ToolError(
          "timeout",
          "the app is not answering. Give it time, then look before going on.",
          {
            cause,
          },
        );
      default:
        return new ToolError("internal_error", "a native call failed. Look again before going on.", {
          details: textLines(cause.message).slice(0, 3),
          cause,
        });
    }
  }
}
