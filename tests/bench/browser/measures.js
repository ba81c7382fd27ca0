import assert from "node:assert/strict";
import { JOBS, scriptFor } from "./jobs.js";
import { FIELDS } from "./pages.js";

/**
 * `prepare` runs once for each server and `before` ahead of each round, both untimed. `run` is timed, and checks
 * that the work was done. `targets` are the most that noracu may take of the best peer's figure.
 * `floor` does the same work in the bare browser.
 */
export function measuresOn(pages) {
  const counting = (url) => ({
    targets: { ms: 0.5 },
    prepare: async (server) => server.ref(await server.firstView(url), 'button "Count"'),
    run: (server, ref, round) => server.clickAndSee(ref, `Counted ${round + 1}`),
  });
  const snapshot = (url, rounds, ...expected) => ({
    rounds,
    targets: { ms: 0.4, tokens: 0.5 },
    prepare: (server) => server.visit(url),
    async run(server) {
      const text = await server.whole();
      for (const words of expected) assert(text.includes(words), `${server.name} left out ${words}`);
    },
  });
  const picture = (more) => ({
    rounds: 15,
    targets: { ms: 0.7 },
    async run(server) {
      await server.screenshot();
      assert.equal(server.replies.at(-1).images.length, 1);
    },
    ...more,
  });
  const afterLoading = (url) => (server) => server.visit(pages.reset).then(() => server.visit(url));

  return {
    "Click and see: tiny page": { ...counting(pages.tiny), rounds: 21, targets: { ms: 0.25 } },
    "Click and see: Swagger UI": {
      rounds: 9,
      targets: { ms: 0.5 },
      async prepare(server) {
        await server.visit(pages.swagger);
        await server.see("Get one of the trees", "", server.look);
        await server.clickAndSee(
          server.ref(await server.look(), 'button "GET', "Get one of the trees"),
          "Try it out",
        );
      },
      before: async (server, _, round) =>
        server.ref(await server.look(), round % 2 ? 'button "Cancel"' : 'button "Try it out"'),
      run: (server, ref, round) => server.clickAndSee(ref, round % 2 ? "Try it out" : "Execute"),
    },
    "Click and see: 17,000 elements": counting(pages.largeWithButton),
    "Fill 10 fields, verified": {
      rounds: 9,
      targets: { ms: 0.4 },
      async prepare(server) {
        const view = await server.firstView(pages.form);
        return FIELDS.map((name) => server.ref(view, `textbox "${name}"`));
      },
      run: (server, refs, round) => server.fillVerified(refs.map((ref, at) => [ref, `Value ${round} ${at}`])),
    },
    "Whole snapshot: medium": snapshot(pages.medium, 9, "Be cautious when parsing", "Report a Bug"),
    "Whole snapshot: large": snapshot(
      pages.large,
      5,
      "Truth Value Testing",
      "population count",
      "Report a Bug",
    ),
    "Whole snapshot: 5,000 rows": snapshot(pages.rows, 3, "user1@", "user2500@", "user5000@"),
    "Whole snapshot, first of 700 cards": {
      ...snapshot(pages.cards, 7, "Seedling 1", "Seedling 700"),
      before: afterLoading(pages.cards),
    },
    "Find on the large page": {
      targets: { ms: 0.25 },
      prepare: (server) => server.visit(pages.large),
      run: async (server) =>
        assert.match(await server.find("number of ones in the binary"), /population\s+count/),
    },
    "Screenshot": picture({ prepare: (server) => server.visit(pages.medium) }),
    "Screenshot, first of 700 cards": picture({ rounds: 7, before: afterLoading(pages.cards) }),
    ...Object.fromEntries(
      Object.entries(JOBS).map(([name, job]) => [`Job: ${name}`, {
        rounds: 5,
        floor: (browser) => job.bare(browser, pages),
        // A job's time is held to the bare script's.
        targets: { ms: undefined, tokens: 0.33, calls: 0.5 },
        before: (server) => server.visit(pages.reset),
        run: (server) => scriptFor(job, server)(server, pages),
      }]),
    ),
  };
}
