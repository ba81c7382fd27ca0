// Tools that send input to the page.
import * as z from "zod";
import { arg, atMostOne, exactlyOne, nearNeeds } from "../../core/arguments.ts";
import { textLines } from "../../core/content.ts";
import { NOT_DELIVERED } from "../../core/delivery.ts";
import { ToolError } from "../../core/errors.ts";
import { parseChord, parseModifier } from "../../core/keys.ts";
import { type Call, defineTool, type Result, type Tool } from "../../core/tool.ts";
import { judge } from "../../loop/evidence.ts";
import { MOST_UPLOADS } from "../../policy/uploads.ts";
import { Action } from "../action.ts";
import { drag } from "../drag.ts";
import { edit } from "../edit.ts";
import { fill } from "../fill.ts";
import { pressKey, typeText } from "../keyboard.ts";
import type { Page } from "../page.ts";
import { click, hover } from "../pointer.ts";
import { scroll } from "../scroll.ts";
import { withSignIn } from "../secret-entry.ts";
import { type BrowserSession, suspend } from "../session.ts";
import { ARMED_FOR_MS, type DialogAnswer } from "../tab-state.ts";
import { upload } from "../upload.ts";
import { lateChanges } from "../views.ts";
import { coordinate, fieldArgs, oneField, pointArgs, targetArgs } from "./arguments.ts";

const LONGEST_HOLD_MS = 10_000;
const MOST_FIELDS = 100;
const LONGEST_FIND = 10_000;
const MOST_PRESSES = 200;
const entryArgs = {
  ...fieldArgs,
  value: arg.longText.optional(),
  secret: arg.secret.optional(),
};
const pair = z.array(coordinate).length(2);
const modifier = z.string().refine(parseModifier, "must be shift, ctrl, alt or cmd");

export function actingTools(session: BrowserSession): Tool[] {
  return [
    defineTool({
      name: "browser_click",
      description:
        "Click an element_index, CSS selector, text, field label or screenshot x,y. near: text of its row or " +
        "section. Returns what changed.",
      schema: z.strictObject({
        ...targetArgs,
        ...pointArgs,
        button: arg.button.optional(),
        count: arg.count.optional(),
        modifiers: z.array(modifier).max(4).optional(),
        hold_ms: z.int().min(0).max(LONGEST_HOLD_MS).optional(),
      }),
      effect: "input",
      check: (args) => oneField(args, "text", "x,y"),
      run({ button = "left", count = 1, modifiers = [], hold_ms: holdMs, ...spot }, call) {
        const press = { button, count, holdMs, modifiers: modifiers.map((name) => parseModifier(name)!) };
        return session.run(call, (page, call) => click(page, call, spot, press), [spot.element_index]);
      },
    }),
    defineTool({
      name: "browser_hover",
      description: "Move the pointer onto a target or x,y.",
      schema: z.strictObject({ ...targetArgs, ...pointArgs }),
      effect: "input",
      idempotent: true,
      check: (args) => oneField(args, "text", "x,y"),
      run: (spot, call) => session.run(call, (page, call) => hover(page, call, spot), [spot.element_index]),
    }),
    defineTool({
      name: "browser_drag",
      description: "Drag between elements, texts or [x,y] points. Says where the item ended.",
      schema: z.strictObject({
        from_index: arg.index.optional(),
        to_index: arg.index.optional(),
        from_text: arg.phrase.optional(),
        to_text: arg.phrase.optional(),
        near: arg.phrase.optional(),
        position: z.enum(["before", "after", "into"]).optional(),
        from: pair.optional(),
        to: pair.optional(),
      }),
      effect: "input",
      check: (args) =>
        exactlyOne(args, "from_index", "from_text", "from") ??
          exactlyOne(args, "to_index", "to_text", "to") ??
          nearNeeds(args, args.from_text ?? args.to_text) ??
          (args.position && args.to ? "position needs to_index or to_text" : undefined),
      run({ from_index, to_index, from_text, to_text, near, position, from, to }, call) {
        const start = { element_index: from_index, text: from_text, near, x: from?.[0], y: from?.[1] };
        const end = {
          element_index: to_index,
          text: to_text,
          near: from_text ? undefined : near,
          x: to?.[0],
          y: to?.[1],
        };
        return session.run(call, (page, call) => drag(page, call, start, end, position), [
          from_index,
          to_index,
        ]);
      },
    }),
    defineTool({
      name: "browser_fill",
      description:
        "Set one control's value, or many with fields, and read them back. Takes text, an option's label, " +
        "true/false, or an ISO date; or secret, a name that a view gave. submit presses Enter.",
      schema: z.strictObject({
        ...entryArgs,
        fields: z.array(z.strictObject(entryArgs)).min(1).max(MOST_FIELDS).optional(),
        submit: z.boolean().optional(),
      }),
      effect: "input",
      check({ fields, ...one }) {
        if (!fields) {
          return oneField(one) ??
            exactlyOne({ ...one, fields }, "value", "secret", "fields");
        }
        const problems = fields.map((field) => oneField(field) ?? exactlyOne(field, "value", "secret"));
        const position = problems.findIndex(Boolean);
        return position >= 0
          ? `fields[${position}]: ${problems[position]}`
          : exactlyOne({ ...one, fields }, "fields", ...Object.keys(entryArgs));
      },
      run({ fields, submit = false, ...one }, call) {
        const all = fields ?? [one];
        return session.run(
          call,
          (page, call) => fill(page, call, all, submit),
          all.map((field) => field.element_index),
        );
      },
    }),
    defineTool({
      name: "browser_edit",
      description:
        "Replace find, which must occur once in a field or editor (default: the focused one, else the page). " +
        "Without replace, selects it or puts the caret there.",
      schema: z.strictObject({
        ...fieldArgs,
        find: z.string().min(1).max(LONGEST_FIND),
        replace: arg.text.optional(),
        caret: z.enum(["before", "after"]).optional(),
      }),
      effect: "input",
      check: (args) =>
        atMostOne(args, "element_index", "selector", "label") ??
          nearNeeds(args, args.label ?? args.selector) ?? atMostOne(args, "replace", "caret"),
      run: ({ find, replace, caret, ...target }, call) =>
        session.run(call, (page, call) => edit(page, call, target, { find, replace, caret }), [
          target.element_index,
        ]),
    }),
    defineTool({
      name: "browser_type",
      description: "Type key by key into the focused field.",
      schema: z.strictObject({ text: arg.text.min(1) }),
      effect: "input",
      run: ({ text }, call) => session.run(call, (page, call) => typeText(page, call, text)),
    }),
    defineTool({
      name: "browser_press_key",
      description: "Press a key or chord, such as Enter or cmd+a.",
      schema: z.strictObject({ key: arg.key, repeat: z.int().min(1).max(MOST_PRESSES).optional() }),
      effect: "input",
      run: ({ key, repeat }, call) =>
        session.run(call, (page, call) => pressKey(page, call, parseChord(key), repeat)),
    }),
    defineTool({
      name: "browser_scroll",
      description: "Scroll the page, or the box around an element. Returns the new screen.",
      schema: z.strictObject({
        direction: arg.direction.optional(),
        pages: z.number().positive().max(1_000).optional(),
        ...targetArgs,
      }),
      effect: "input",
      check: ({ direction: _, pages: __, ...target }) =>
        isNamed(target) ? oneField(target, "text") : undefined,
      run: ({ direction = "down", pages = 1, ...target }, call) =>
        session.run(
          call,
          (page, call) => scroll(page, call, direction, pages, isNamed(target) ? target : undefined),
          [target.element_index],
        ),
    }),
    defineTool({
      name: "browser_upload",
      description: "Give files to a file input, a button that opens a chooser, or a drop zone.",
      schema: z.strictObject({
        ...targetArgs,
        paths: z.array(z.string().min(1).max(4_096)).min(1).max(MOST_UPLOADS),
      }),
      effect: "input",
      check: (args) => oneField(args, "text"),
      run: ({ paths, ...target }, call) =>
        session.run(call, (page, call) => upload(page, call, target, paths), [target.element_index]),
    }),
    defineTool({
      name: "browser_dialog",
      description:
        "Answer the open alert, confirm or prompt, or else the next one within 30 s. A sign-in takes user.",
      schema: z.strictObject({
        accept: z.boolean(),
        text: arg.text.optional(),
        user: z.string().min(1).max(500).optional(),
        secret: arg.secret.optional(),
      }),
      effect: "input",
      check: (args) =>
        args.secret && args.user === undefined ? "secret goes with user" : atMostOne(args, "text", "secret"),
      async run(answer, call) {
        const page = await session.current(call);
        return session.withNews(await answerDialog(page, call, await withSignIn(page, call, answer)), call);
      },
    }),
    defineTool({
      name: "browser_evaluate",
      description: "Run JavaScript in the page. Off unless the person allows it.",
      schema: z.strictObject({ js: arg.text.min(1) }),
      effect: "destructive",
      check() {
        const { allowEval, readOnly } = session.services.settings;
        if (allowEval || readOnly) return undefined;
        throw new ToolError(
          "eval_disabled",
          "browser_evaluate is off. The person can set NORACU_ALLOW_EVAL=1, unless NORACU_DISABLE_EVAL is set.",
        );
      },
      run: ({ js }, call) => session.run(call, (page, call) => evaluate(page, call, js)),
    }),
  ];
}

function isNamed(target: object): boolean {
  return Object.values(target).some((value) => value !== undefined);
}

async function answerDialog(page: Page, call: Call, answer: DialogAnswer): Promise<Result> {
  const { state } = page;
  const { dialog } = state;
  call.delivery.check();
  if (!dialog) {
    await (page.tab.armDialog ? page.watch(page.tab.armDialog(answer)) : state.arm(answer));
    const notes = [`no dialog is open; the next one within ${ARMED_FOR_MS / 1000} s gets this answer`];
    return { outcome: NOT_DELIVERED, notes };
  }
  state.onAnswer(dialog, answer);
  state.update({ dialog: undefined });
  await call.delivery.send(() => dialog.answer(answer));
  const work = page.suspended ?? lateChanges(page).then(({ changes }): Result => ({ changes }));
  page.suspended = undefined;
  return {
    ...await state.unless(() => state.dialog, work) ?? suspend(page, work),
    outcome: judge({ isGoalMet: true }),
  };
}

function evaluate(page: Page, call: Call, js: string): Promise<Result> {
  return Action.on(page, call, async (action) => {
    let ended: Awaited<ReturnType<Page["tab"]["evaluate"]>> = { value: "undefined" };
    await page.collectSecrets();
    await action.beginKeys();
    await action.send(async () => void (ended = await page.tab.evaluate(js)), 30_000);
    const result = await action.finish(false);
    if ("value" in ended) {
      return { ...result, outcome: judge({ isGoalMet: true }), content: { lines: textLines(ended.value) } };
    }
    call.delivery.confirm();
    throw new ToolError("script_failed", "the script threw.", {
      details: textLines((ended as { thrown: string }).thrown),
    });
  });
}
