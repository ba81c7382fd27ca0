// Stands in for the Swift helper: the same protocol, served from a scene.
import { poll, sleep } from "../../lib/core/deadline.ts";
import { keysOf } from "./layouts.js";
import { button } from "./widgets.js";
import { post } from "./window-server.js";

const PRESSES = ["down", "keyDown", "text"];

function fail(code, message) {
  throw Object.assign(new Error(message), { code });
}

/** `isDead` says whether the process was killed, which stops a gesture where it is. */
export function helperOperations(scene, isDead) {
  const { pasteboard } = scene;
  let lastPostAt;
  let saved;
  let question;
  let cancelRestore = () => {};
  const self = { isDead };

  function describe(window) {
    return {
      id: window.windowId,
      pid: (window.ownedBy ?? window.app).pid,
      owner: (window.ownedBy ?? window.app).name,
      title: scene.granted.screenRecording ? window.get("AXTitle") : undefined,
      layer: window.layer ?? 0,
      alpha: 1,
      onScreen: scene.onScreen().includes(window),
      frame: window.frame,
    };
  }

  function unmet({ frontmostPid, changeCount, windows = [] }) {
    scene.layOut();
    if (scene.locked) return "locked";
    if (frontmostPid !== undefined && scene.frontmost?.pid !== frontmostPid) return "frontmost";
    if (changeCount !== undefined && pasteboard.changeCount !== changeCount) return "pasteboard";
    if (windows.some((spot) => scene.windowAt(spot, scene.hitsOverlays)?.windowId !== spot.windowId)) {
      return "window";
    }
  }

  async function send(step) {
    if (isDead()) fail("failed", "killed");
    await post(scene, step);
    lastPostAt = scene.lastInputAt;
    await scene.afterEvent?.(scene.events.at(-1));
  }

  function readable({ changeCount, forbidden }) {
    return changeCount === pasteboard.changeCount &&
      !pasteboard.items.some((item) => forbidden.some((type) => type in item));
  }

  function read(item, type) {
    pasteboard.reads.push(type);
    return item[type];
  }

  function restoreNow({ changeCount, clear }) {
    const items = clear ? undefined : saved;
    saved = undefined;
    if (changeCount !== pasteboard.changeCount) return { status: "changed" };
    scene.copy(...items ?? []);
    pasteboard.thisMacOnly = true;
    return { status: items ? "restored" : "cleared" };
  }

  function running(pid) {
    return scene.apps.find((app) => app.pid === pid) ?? fail("gone", "the app is not running");
  }

  function dialogClose() {
    question?.window.remove();
    question = undefined;
    return {};
  }

  return {
    status: () => ({
      ...scene.granted,
      lineage: [99_001, ...scene.host ? [scene.host.pid] : []],
      responsiblePid: (scene.responsible ?? scene.host)?.pid,
      system: "simulated",
    }),
    requestAccess: ({ kind }) => (scene.accessRequests.push(kind), {}),
    identify({ pid }) {
      const { name, path, bundleId } = scene.apps.find((app) => app.pid === pid) ?? {};
      return { program: name && { name, path, bundleId } };
    },
    desktop: (_, now = scene.clock.now()) => ({
      frontmostPid: scene.frontmost?.pid,
      locked: scene.locked,
      secureInput: scene.frontmost?.focus?.get("AXSubrole") === "AXSecureTextField",
      idleSeconds: Math.min(3_600, (now - scene.lastInputAt) / 1000),
      secondsSinceOwnInput: lastPostAt && (now - lastPostAt) / 1000,
      apps: scene.apps.filter((app) => !app.unlisted)
        .map(({ pid, name, bundleId, path, regular, hidden }) => ({
          pid,
          name,
          bundleId,
          path,
          regular,
          hidden,
        })),
      displays: scene.displays,
    }),
    windows: ({ onScreenOnly }) => ({
      windows: (onScreenOnly ? scene.onScreen() : scene.stack).map(describe),
    }),
    windowAt(point) {
      const window = scene.windowAt(point, scene.hitsOverlays);
      return { window: window && describe(window) };
    },
    layout: () => ({ id: scene.layout, composes: scene.composes, keys: keysOf(scene.layout) }),

    async input({ steps, require, restorePointer }) {
      if (!scene.granted.accessibility) fail("accessibility_denied", "events may not be posted");
      const start = scene.pointer;
      let sent = 0;
      try {
        for (const [position, step] of steps.entries()) {
          const refused = (PRESSES.includes(step.type) || !position) && unmet(require);
          if (refused) return { sent, refused };
          if (
            step.type === "text" &&
            (step.text.length > 20 || /^\n/.test(step.text) || !step.text.isWellFormed())
          ) {
            scene.violations.push("a Unicode payload that macOS would garble");
          }
          if (step.type !== "wait") await send(step);
          else await (scene.skipsGestures ? scene.clock.skip(step.ms) : sleep(step.ms));
          if (PRESSES.includes(step.type) || step.type === "wheel") sent++;
        }
        return { sent };
      } finally {
        if (scene.heldButton) {
          await send({ type: "up", ...scene.pointer, button: scene.heldButton.button, clicks: 1 });
        }
        for (const code of scene.heldKeys.toReversed()) await send({ type: "keyUp", code });
        if (restorePointer && scene.pointer !== start) await send({ type: "move", ...start });
      }
    },

    async capture({ windowId, displayId, region, encodings }) {
      if (!scene.granted.screenRecording) fail("screen_recording_denied", "the screen may not be captured");
      const isMine = () => !scene.capturer || scene.capturer === self || scene.capturer.isDead();
      await poll(() => isMine() && (scene.capturer = self) || undefined, { timeoutMs: 8_000, everyMs: 10 }) ??
        fail("no_answer", "another noracu is capturing");
      const { capture } = await import("./pixels.js");
      const window = scene.stack.find((one) => one.windowId === windowId);
      const display =
        scene.displays.find(({ id, frame }) =>
          window ? window.frame.x >= frame.x && window.frame.x < frame.x + frame.width : id === displayId
        ) ?? (window ? scene.displays[0] : fail("gone", "there is no such window or display"));
      const frame = window?.frame ?? region ?? display.frame;
      const windows = window ? [window] : scene.onScreen();
      return {
        frame,
        images: await capture(scene, windows, frame, display.scale, encodings, !window && "#3d5a80"),
      };
    },

    pasteboardTypes: () => ({
      changeCount: pasteboard.changeCount,
      items: pasteboard.items.map(Object.keys),
    }),
    async pasteboardRead({ guarded, type, image }) {
      if (!readable(guarded)) return { changed: true, texts: [] };
      const texts = pasteboard.items.filter((item) => type in item).map((item) => read(item, type))
        .map((text) => type === "public.file-url" ? decodeURIComponent(new URL(text).pathname) : text);
      const picture = image && pasteboard.items.find((item) => "public.png" in item);
      const { encodePng } = picture ? await import("./pixels.js") : {};
      return { changed: false, texts, image: picture && encodePng(read(picture, "public.png"), image) };
    },
    pasteboardSave({ guarded, maxBytes }) {
      cancelRestore();
      saved = undefined;
      if (!readable(guarded)) return { status: "changed" };
      if (pasteboard.unreadable) return { status: "unreadable" };
      const sizes = pasteboard.items.flatMap((item) =>
        Object.keys(item).map((type) => read(item, type).length)
      );
      if (sizes.reduce((a, b) => a + b, 0) > maxBytes) return { status: "too_large" };
      saved = pasteboard.items.map((item) => ({ ...item }));
      return { status: "saved" };
    },
    pasteboardWrite({ changeCount, text, thisMacOnly }) {
      if (changeCount !== pasteboard.changeCount) return {};
      cancelRestore();
      scene.copy({ "public.utf8-plain-text": text, "org.nspasteboard.TransientType": "" });
      pasteboard.thisMacOnly = thisMacOnly;
      return { changeCount: pasteboard.changeCount };
    },
    pasteboardRestore(request) {
      cancelRestore();
      const { afterSeconds, changeCount, clear } = request;
      if (afterSeconds === undefined || changeCount !== pasteboard.changeCount) return restoreNow(request);
      if (!clear && !saved) return { status: "lost" };
      cancelRestore = scene.clock.after(afterSeconds * 1000, () => restoreNow(request));
      return { status: "later" };
    },

    locateApp({ query }) {
      const wanted = query.toLowerCase();
      const found = [...scene.installed, ...scene.apps].find((app) =>
        [app.name, app.bundleId, app.path, ...app.links ?? []].some((name) => name?.toLowerCase() === wanted)
      );
      return {
        app: found &&
          {
            path: found.path,
            name: found.name,
            bundleId: found.bundleId,
            frameworks: found.frameworks ?? [],
          },
      };
    },
    async launch(request) {
      let app = scene.apps.find(({ path }) => path === request.path);
      if (!app) {
        const { start, ...facts } = scene.installed.find(({ path }) => path === request.path) ??
          fail("failed", "no such app");
        app = scene.addApp({ ...facts, arguments: request.arguments });
        await start?.(app, request);
      }
      for (const path of request.documents) await app.openDocument?.(path);
      if (request.activate && !app.refusesFocus) scene.activate(app);
      return { pid: app.pid };
    },
    appAction({ pid, action }) {
      const app = running(pid);
      if (action === "forceTerminate") app.kill();
      else if (app.hung) return {};
      else if (action === "terminate") app.terminate();
      else if (action !== "activate") app.hidden = action === "hide";
      else if (!app.refusesFocus) scene.activate(app);
      return {};
    },

    dialogOpen({ title, message }) {
      dialogClose();
      const owner = scene.app("UserNotificationCenter") ??
        scene.addApp({
          name: "UserNotificationCenter",
          bundleId: "com.apple.UserNotificationCenter",
          regular: false,
        });
      const buttons = ["Don't Allow", "Cancel", "Allow"].map((name) => button(name));
      question = { message, window: owner.openWindow(title, [590, 200, 260, 200], buttons, { layer: 8 }) };
      scene.questions.push(message);
      return {};
    },
    dialogAnswer() {
      const allowed = question ? scene.answer(question.message) : false;
      if (allowed === undefined) return { answer: "pending" };
      dialogClose();
      return { answer: allowed ? "allowed" : "refused" };
    },
    dialogClose,
  };
}
