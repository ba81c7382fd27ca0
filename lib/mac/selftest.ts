// Each native primitive, tried on a scratch document in TextEdit. Finder is only read.
import { Buffer } from "node:buffer";
import { sleep } from "../core/deadline.ts";
import { parseChord } from "../core/keys.ts";
import type { Call } from "../core/tool.ts";
import { centreOf, sameFrame } from "../desktop/native/geometry.ts";
import { eventually, expect, Skipped, type Trial } from "../desktop/trials.ts";
import { ClipboardInUse, ClipboardLoan } from "../desktop/clipboard.ts";
import type { Desktop } from "../desktop/desktop.ts";
import { activate, clickSteps, dragSteps, wait } from "../desktop/input.ts";
import { Keyboard, strokeSteps, textPieces } from "../desktop/keyboard.ts";
import { permissionsOf } from "../desktop/permissions.ts";
import { nativeApprover } from "../desktop/approver.ts";
import { createServices } from "../loop/services.ts";
import { appTrials } from "./app-trials.ts";
import { Mac } from "./mac.ts";
import { PASTE_TERMS } from "./pasting.ts";
import { Scratch } from "./scratch.ts";
import { menuItemsWith } from "../desktop/shortcuts.ts";
import { Node } from "./view/nodes.ts";
import { Snapshot } from "./view/snapshot.ts";

/** `another` gives the desktop of a second server. */
export function macTrials(desktop: Desktop, call: Call, another: () => Desktop): Trial[] {
  const scratch = new Scratch(desktop, call);
  const mac = new Mac(desktop, createServices(desktop.settings), nativeApprover(desktop));
  const [inactiveWindow, ...ofOtherApps] = appTrials(mac, call, scratch);
  return [
    ...systemTrials(desktop, another),
    ["launch TextEdit with a scratch document", () => scratch.open()],
    ...windowTrials(desktop, call, scratch),
    ...inputTrials(desktop, scratch),
    inactiveWindow!,
    ["close the document", () => scratch.close()],
    ...ofOtherApps,
  ];
}

function systemTrials(desktop: Desktop, another: () => Desktop): Trial[] {
  return [
    ["helper and permissions", async () => {
      const { advice, host, system } = await permissionsOf(desktop);
      expect(!advice.length, advice.join(" "));
      return `${system}, host ${host?.bundleId ?? "unknown"}`;
    }],
    ["responsible process", async () => {
      const { responsiblePid } = await desktop.helper("status", {});
      expect(responsiblePid, "macOS does not name it, so advice on permissions may name the wrong program");
      const holder = await desktop.holder(await desktop.state());
      expect(holder, "it could not be identified");
      return holder.isBare ? `the program ${holder.name}` : holder.bundleId;
    }],
    ["engine", async () => {
      const { trusted, windowIds, actualPids } = await desktop.engine("status", {});
      expect(trusted, "osascript lacks Accessibility");
      expect(actualPids, "macOS does not tell which process draws an element");
      return windowIds ? undefined : "window ids come from matching frames";
    }],
    ["apps and displays", async () => {
      const { apps, displays, frontmostPid, locked } = await desktop.state();
      expect(
        !locked && displays.length && apps.some(({ pid }) => pid === frontmostPid),
        "no frontmost app or no display",
      );
      return displays.map(({ frame, scale }) => `${frame.width}x${frame.height} at ${scale}x`).join(", ");
    }],
    ["keyboard layout", async () => {
      const { id, keys, composes } = await desktop.helper("layout", {});
      expect(new Keyboard(keys).find(parseChord("cmd+v")), "no key gives cmd+v");
      return composes ? `${id}, under an input method` : id;
    }],
    ["read Finder", async () => {
      const finder = (await desktop.state()).apps.find(({ bundleId }) => bundleId === "com.apple.finder");
      if (!finder) throw new Skipped("Finder is not running");
      const { nodes } = await Snapshot.take(desktop, finder, { scope: "app" });
      expect(nodes.some(({ ax }) => ax.frame?.width), "no element has a frame");
      const tables = nodes.filter(({ ax }) => ax.role === "AXOutline" || ax.role === "AXTable");
      expect(tables.every(({ ax }) => ax.rowCount !== undefined), "a table's rows were not counted");
      return `${nodes.length} elements, ${tables.length} tables`;
    }],
    ["capture a display", async () => {
      const { id } = (await desktop.state()).displays[0]!;
      const encodings = [{ format: "jpeg", maxSide: 400 } as const];
      const { images: [image] } = await desktop.helper("capture", { displayId: id, encodings });
      expect(image && Math.max(image.width, image.height) === 400, "the image has the wrong size");
    }],
    ["two servers capture in turn", async () => {
      const request = {
        displayId: (await desktop.state()).displays[0]!.id,
        encodings: [{ format: "jpeg", maxSide: 64 } as const],
      };
      const second = another();
      try {
        for (const server of [desktop, second]) await server.helper("capture", request);
      } finally {
        await second.close();
      }
    }],
    ["approval dialog", async () => {
      await desktop.helper("dialogOpen", {
        title: "noracu selftest",
        message: "This closes by itself.",
        seconds: 5,
      });
      await sleep(700);
      const { answer } = await desktop.helper("dialogAnswer", {});
      const { windows } = await desktop.helper("windows", { onScreenOnly: true });
      const alert = windows.find(({ owner }) => owner === "UserNotificationCenter");
      const look = alert && await desktop.look({ pid: alert.pid, scope: "app" }).catch(() => undefined);
      await desktop.helper("dialogClose", {});
      expect(answer === "pending", `it was ${answer} without the person`);
      expect(alert, "it is not a window of UserNotificationCenter");
      const buttons = look?.roots.flatMap((root) => new Node(root).all()).filter(({ role }) =>
        role === "button"
      );
      expect(buttons?.some(({ name }) => name === "Allow"), "it shows no Allow button");
    }],
  ];
}

function windowTrials(desktop: Desktop, call: Call, scratch: Scratch): Trial[] {
  const listed = async () =>
    (await desktop.helper("windows", { onScreenOnly: true })).windows.find(({ id }) =>
      id === scratch.windowId
    );
  return [
    ["activate", async () => activate(desktop, call, (await scratch.see()).app)],
    ["move and resize, seen by the window server", async () => {
      const { window } = await scratch.see();
      await scratch.act(window, { set: "AXPosition", to: { x: 140, y: 120 } });
      await scratch.act(window, { set: "AXSize", to: { width: 480, height: 360 } });
      const wanted = { x: 140, y: 120, width: 480, height: 360 };
      await eventually(
        async () => sameFrame((await listed())?.frame ?? window.ax.frame!, wanted),
        "the frames differ",
      );
    }],
    ["hit tests", async () => {
      const { window, body } = await scratch.see();
      const point = centreOf(window.ax.frame!);
      expect(
        (await desktop.helper("windowAt", point)).window?.id === scratch.windowId,
        "the window server names another window",
      );
      expect(
        (await desktop.engine("hit", point)).chain.some(({ ref }) => ref === body.ax.ref),
        "accessibility names another element",
      );
    }],
    ["capture a window", async () => {
      const { window } = await scratch.see();
      const { frame, images: [image] } = await desktop.helper("capture", {
        windowId: scratch.windowId,
        encodings: [{ format: "png" }],
      });
      expect(
        Buffer.from(image!.base64, "base64").includes("PNG") && sameFrame(frame, window.ax.frame!),
        "the image is not of the window",
      );
      return `${image!.width / frame.width} px a point`;
    }],
    ["find a menu item by its shortcut", async () => {
      expect(
        (await menuItemsWith(desktop, (await scratch.see()).app.pid, parseChord("cmd+a"))).length,
        "no item has cmd+a",
      );
    }],
  ];
}

function inputTrials(desktop: Desktop, scratch: Scratch): Trial[] {
  const chord = async (text: string) =>
    strokeSteps((await Keyboard.current(desktop)).stroke(parseChord(text)));
  const write = async (text: string) => {
    await scratch.act((await scratch.see()).body, { set: "AXValue", to: text });
    await scratch.reads(text);
  };
  return [
    ["wheel", async () => {
      const top = async () => (await scratch.see()).body.ax.frame?.y;
      const before = await top();
      await scratch.send((
        point,
      ) => [{ type: "move", ...point }, wait(50), { type: "wheel", ...point, dx: 0, dy: -120 }]);
      await eventually(async () => (await top())! < before!, "the text did not move up");
    }],
    ["write a value, a range and a selection", async () => {
      await write("1 é 3");
      const { body } = await scratch.see();
      await scratch.act(body, { set: "AXSelectedTextRange", to: { location: 2, length: 1 } });
      await scratch.act(body, { set: "AXSelectedText", to: "二😀" });
      await scratch.reads("1 二😀 3");
      expect(
        (await desktop.engine("inspect", { ref: body.ax.ref })).settable.includes("AXValue"),
        "the value reads as not settable",
      );
    }],
    ["click, then type text and Return", async () => {
      await write("1");
      await scratch.act((await scratch.see()).body, {
        set: "AXSelectedTextRange",
        to: { location: 0, length: 1 },
      });
      // Only a click below the text moves the caret to its end, so that the 1 stays.
      await scratch.send((point) => [...clickSteps(point), wait(100), ...textPieces("2é😀\n3").flat()]);
      await scratch.reads("12é😀\n3");
    }],
    ["own input is not taken for the person's", async () => {
      await scratch.send((point) => [{ type: "move", ...point }]);
      const { idleSeconds, secondsSinceOwnInput = Infinity } = await desktop.state();
      expect(
        idleSeconds > secondsSinceOwnInput - 0.1,
        "the system dates the last event later than the helper does",
      );
    }],
    ["drag to select", async () => {
      await write("123");
      const { body } = await scratch.see();
      const start = { x: body.ax.frame!.x + 2, y: body.ax.frame!.y + 6 };
      await scratch.send((point) => [...dragSteps(point, start), wait(100), ...textPieces("4").flat()]);
      await scratch.reads("4");
    }],
    ["chords, and pasting with the clipboard put back", async () => {
      await write("1");
      const types = async () => (await desktop.helper("pasteboardTypes", {})).items.flat();
      const before = await types();
      const keys = [...await chord("cmd+a"), wait(100), ...await chord("cmd+v")];
      const loan = await ClipboardLoan.take(desktop, "5 6", PASTE_TERMS).catch((error) => {
        throw error instanceof ClipboardInUse ? new Skipped(`the clipboard ${error.reason}`) : error;
      });
      const pasted = await scratch.send(() => keys, loan.changeCount).then(() => scratch.reads("5 6")).catch((
        error,
      ) => error);
      expect(await loan.giveBack() === "restored", "the clipboard was not put back");
      if (pasted) throw pasted;
      expect(
        (await types()).every((type) => before.includes(type)),
        "the clipboard has other types than before",
      );
    }],
  ];
}
