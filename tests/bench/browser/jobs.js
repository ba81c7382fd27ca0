// Whole jobs, in the fewest calls that each server allows without running code. Every script looks at the page
// once before acting and sees the result. Servers that take selectors may use them for what they have not seen.
import assert from "node:assert/strict";
import { sleep } from "../../../lib/core/deadline.ts";

const step = (tool, args) => ({ tool: `browser_${tool}`, arguments: args });
const TODOS = ["Buy milk", "Walk dog", "Pay rent"];
const FACT = ["number of ones in the binary", "population count"];

const OPERATION = "#operations-trees-get_api_trees__id_ .opblock-summary-control";
/** A field reaches Swagger UI only after this, which a script that does not settle has to wait out. */
const DEBOUNCE_MS = 350;

async function batch(server, expected, ...steps) {
  const reply = await server.call("run_steps", { steps });
  assert(reply.includes(expected), reply);
  return reply;
}

/**
 * Each job has a script for noracu, one for servers that take selectors, one for those that take only references,
 * and one for the bare browser.
 */
export const JOBS = {
  "sign in": {
    async bare(browser, pages) {
      await browser.visit(pages.signIn);
      await browser.type("#user", "ash");
      await browser.loading(() => browser.enter("#password", "correct horse"));
      await browser.see("Welcome back, ash");
    },
    async noracu(server, pages) {
      const view = await server.visit(pages.signIn);
      const fields = [["User", "ash"], ["Password", "correct horse"]].map(([name, value]) => ({
        element_index: server.ref(view, `textbox "${name}"`),
        value,
      }));
      assert((await server.call("browser_fill", { fields, submit: true })).includes("Welcome back, ash"));
    },
    async selectors(server, pages) {
      await server.firstView(pages.signIn);
      await server.fill([["#user", "ash"]]);
      await server.enter("#password", "correct horse");
      await server.see("Welcome back, ash");
    },
    async references(server, pages) {
      const view = await server.firstView(pages.signIn);
      await server.fill([[server.ref(view, 'textbox "User"'), "ash"], [
        server.ref(view, 'textbox "Password"'),
        "correct horse",
      ]]);
      await server.clickAndSee(server.ref(view, 'button "Continue"'), "Welcome back, ash");
    },
  },

  "todo list": {
    async bare(browser, pages) {
      await browser.visit(pages.todo);
      for (const todo of TODOS) await browser.enter("#new-todo", todo);
      await browser.click("#todo-list li:nth-child(2) .toggle");
      await browser.see("2 items left");
    },
    async noracu(server, pages) {
      const element_index = server.ref(await server.visit(pages.todo), "textbox");
      const adding = TODOS.map((value) => step("fill", { element_index, value, submit: true }));
      await batch(
        server,
        "2 items left",
        ...adding,
        step("click", { selector: "#todo-list li:nth-child(2) .toggle" }),
      );
    },
    async selectors(server, pages) {
      await server.firstView(pages.todo);
      for (const todo of TODOS) await server.enter("#new-todo", todo);
      await server.click("#todo-list li:nth-child(2) .toggle");
      assert.match(await server.whole(), /"2"[^]{0,200}items/);
    },
    async references(server, pages) {
      await server.firstView(pages.todo);
      for (const text of TODOS) await server.onPage("type_text", { text, submitKey: "Enter" });
      assert.match(
        await server.click(server.ref(await server.look(), "checkbox", TODOS[0])),
        /"2"[^]{0,200}items/,
      );
    },
  },

  "API call in Swagger UI": {
    async bare(browser, pages) {
      await browser.visit(pages.swagger);
      await browser.click(OPERATION);
      await browser.click(".try-out__btn");
      await browser.type("[placeholder=id]", "42");
      await sleep(DEBOUNCE_MS);
      await browser.click(".execute");
      await browser.see("Sorbus aucuparia");
    },
    async noracu(server, pages) {
      const element_index = server.ref(await server.visit(pages.swagger), 'button "GET /api/trees/{id}');
      const steps = [
        step("click", { element_index }),
        step("click", { text: "Try it out" }),
        step("fill", { selector: "[placeholder=id]", value: "42" }),
      ];
      await batch(server, "Sorbus aucuparia", ...steps, step("click", { text: "Execute" }));
    },
    async selectors(server, pages) {
      await server.see("Get one of the trees", await server.firstView(pages.swagger), server.look);
      await server.click(OPERATION);
      if (server.use) await server.use("wait_for_selector", { selector: ".try-out__btn" });
      await server.click(".try-out__btn");
      await server.fill([["[placeholder=id]", "42"]]);

      await (server.use
        ? server.use("wait_ms", { ms: DEBOUNCE_MS })
        : server.call("browser_wait_for", { time: DEBOUNCE_MS / 1000 }));
      await server.click(".execute");
      await server.see("Sorbus aucuparia", "", () => server.find("Sorbus"));
    },
    async references(server, pages) {
      await server.visit(pages.swagger);
      let view = await server.onPage("wait_for", { text: ["Get one of the trees"] });
      view = await server.click(server.ref(view, "Get one of the trees"));
      if (!view.includes("Try it out")) view = await server.onPage("wait_for", { text: ["Try it out"] });
      view = await server.click(server.ref(view, "Try it out"));
      await server.fill([[server.ref(view, 'textbox "id"'), "42"]]);
      await server.clickAndSee(server.ref(view, 'button "Execute"'), "Sorbus aucuparia");
    },
  },

  "look up a fact": {
    async bare(browser, pages) {
      await browser.visit(pages.large);
      await browser.see(FACT[1]);
    },
    noracu: (server, pages) =>
      batch(server, FACT[1], step("navigate", { url: pages.large }), step("find", { text: FACT[0] })),
    async selectors(server, pages) {
      await server.visit(pages.large);
      assert.match(await server.find(FACT[0]), /population\s+count/);
    },
  },

  "edit one table row": {
    async bare(browser, pages) {
      await browser.visit(pages.rows);
      await browser.click("#r4321 button");
      await browser.enter("#r4321 input", "Rowan");
      await browser.see("Rowan (saved)");
    },
    async noracu(server, pages) {
      const found = await batch(
        server,
        "Edit",
        step("navigate", { url: pages.rows }),
        step("find", { text: "user4321@" }),
      );
      const steps = [
        step("click", { element_index: server.ref(found, 'button "Edit"') }),
        step("fill", { selector: "input", value: "Rowan", submit: true }),
      ];
      await batch(server, "Rowan (saved)", ...steps);
    },
    async selectors(server, pages) {
      const readRow = (text) =>
        server.use ? server.use("get_text", { selector: "#r4321" }) : server.find(text);
      await server.visit(pages.rows);
      assert((await readRow("user4321@")).includes("Edit"));
      await server.click("#r4321 button");
      await server.enter("#r4321 input", "Rowan");
      await server.see("Rowan (saved)", "", () => readRow("Rowan"));
    },
    async references(server, pages) {
      const view = await server.click(
        server.ref(await server.firstView(pages.rows), 'button "Edit"', "user4321@"),
      );
      await server.fill([[server.ref(view, 'textbox "New name"'), "Rowan"]]);
      await server.see(
        "Rowan (saved)",
        await server.onPage("press_key", { key: "Enter", includeSnapshot: true }),
      );
    },
  },
};

export function scriptFor(job, server) {
  return job[server.name] ?? (server.onPage && job.references) ?? job.selectors;
}
