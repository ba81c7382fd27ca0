// One case for each reason to refuse an index, so that no reason can be lost behind another.
import assert from "node:assert/strict";
import { judge } from "../../lib/loop/evidence.ts";
import { newAuthor, Registry } from "../../lib/loop/registry.ts";

const KINDS = { "#": "heading", "@": "caption", "=": "value", "/": "address" };

/** Texts are parted by `|`. A first sign gives the kind, and `~` a place other than the position. */
function texts(written = "", area) {
  return written.split("|").filter(Boolean).map((one, position) => {
    const [text, place = position] = one.split("~");
    return { text: KINDS[text[0]] ? text.slice(1) : text, place: area + place, kind: KINDS[text[0]] };
  });
}

function contextOf({ role = "button", name = "Go", row, scope, record, isAsked, ...list }) {
  const { listSize = 3, twins = 0, tiebreak = "" } = list;
  return {
    role,
    name: { text: name, place: "name" },
    row: row && { place: "row", texts: texts(row, "row"), listSize, twins, tiebreak },
    scope: texts(scope, "scope"),
    record: texts(record, "record"),
    isAsked,
  };
}

/**
 * Shows the first state, goes through the others, and says whether the index still names an element. `by` is how the
 * model used the element, or `other` for another control. `nodes` is how many rebuilt nodes have taken its place.
 */
function holds([first, ...later], { by, nodes, ticking, isReported = true, isAfter = true } = {}) {
  const registry = new Registry();
  const author = by && newAuthor(isReported);
  let [state, elements] = [first, ["seen"]];
  const surface = {
    placeOf: (element) => element,
    anchorOf: (element) => element,
    elementAt: (anchor) => elements.find((element) => element === anchor),
    contextOf: () => contextOf(state),
    layoutOf: () => ({
      siblings: () => (state.siblings ?? []).map((row) => row.split("|")),
      comesAfterElement: () => isAfter,
      isBesideElement: () => true,
      authorOf: () => author,
    }),
    candidatesFor: () => elements,
  };
  const entry = registry.show(surface, "seen");
  if (by && by !== "other") registry.noteTarget(surface, author, "seen", by, []);
  if (ticking) registry.tickers.isTick = () => "yes";
  if (nodes) elements = Array.from({ length: nodes }, (_, position) => `rebuilt ${position}`);
  return later.map((change) => {
    state = { ...first, ...change };
    return registry.resolve(surface, entry).element !== undefined;
  }).at(-1);
}

/** Each gives the state that was seen, a change that must refuse, and the nearest one that must not. */
const CASES = {
  "another role": [{}, { role: "link" }, {}],
  "a control that is now in a row": [{}, { row: "Ann" }, {}],
  "a name that changed its words by itself": [{ name: "Pay Ann 1" }, { name: "Pay Bob 1" }, {
    name: "Pay Ann 2",
  }, { ticking: true }],
  "a name that another control changed": [{ name: "1 file" }, { name: "1 user" }, {
    name: "2 files",
  }, { by: "other" }],
  "a name that moved on to the next record": [{ name: "Delete Ann" }, { name: "Delete Bob" }, {
    name: "Restore",
  }, { by: "press" }],
  "a name that was its neighbour's": [
    { name: "Ann", siblings: ["Bob"] },
    { name: "Bob" },
    { name: "Chosen" },
    { by: "press" },
  ],
  "a row's text that does not keep changing": [{ row: "Ann|$4" }, { row: "Ann|$9" }, { row: "Ann|$4|New" }],
  "a row that lost one text and gained another": [{ row: "Ann~a|Paid~b|Oslo~c" }, {
    row: "Ann~a|Oslo~c|Owes~d",
  }, { row: "Ann~a|Oslo~c" }],
  "a row whose own number keeps changing": [{ row: "Invoice 7|0:01" }, { row: "Invoice 8|0:01" }, {
    row: "Invoice 7|0:02",
  }, { ticking: true }],
  "a row that only its changing text tells apart": [
    { row: "Job|0:01" },
    { row: "Job|0:02", siblings: ["Job|0:01"] },
    { row: "Job|0:02" },
    { ticking: true },
  ],
  "a row whose action shortened the list": [{ row: "Ann|Open" }, { row: "Ann|Shut", listSize: 2 }, {
    row: "Ann|Shut",
  }, { by: "press" }],
  "a row whose action made it another": [{ row: "Ann|Open" }, { row: "Bob|Open" }, { row: "Ann|Shut" }, {
    by: "press",
  }],
  "a row that has lost a twin": [{ row: "Ann", twins: 2 }, { twins: 1, listSize: 2 }, { twins: 1 }],
  "a twin that differs in another way now": [{ row: "Ann", twins: 1 }, { tiebreak: "other" }, {}],
  "a twin that its own press made another": [{ row: "Ann", twins: 1 }, { tiebreak: "other" }, {}, {
    by: "press",
  }],
  "a twin that was filled in while its list changed": [
    { row: "Ann", twins: 1 },
    { tiebreak: "other", listSize: 4 },
    { tiebreak: "other" },
    { by: "set" },
  ],
  "an amended row in a list of another length": [{ row: "Ann" }, { row: "Ann|Jr", listSize: 4 }, {
    row: "Ann|Jr",
  }],
  "an amended row that starts otherwise": [{ row: "Ann~a" }, { row: "Bob~b|Ann~a" }, { row: "Ann~a|Bob~b" }],
  "an amended row whose old text is now a sibling's": [{ row: "Ann" }, { row: "Ann|Jr", siblings: ["Ann"] }, {
    row: "Ann|Jr",
  }],
  "an amended row on a rebuilt node": [{ row: "Ann" }, { row: "Ann|Jr" }, {}, { nodes: 1 }],
  "a row whose title is a button": [{ row: "@Ann|Open|@Edit" }, { row: "@Bob|Open|@Edit" }, {
    row: "@Ann|Open|@Save",
  }],
  "another heading over a row": [{ row: "Ann", scope: "#Staff (3)" }, { scope: "#Guests (3)" }, {
    scope: "#Staff (4)",
  }],
  "a rebuilt row under a heading that the model changed": [
    { row: "Ann", scope: "#Staff" },
    { scope: "#Guests" },
    {},
    { by: "other", nodes: 1 },
  ],
  "a record that was taken away": [{ record: "Ann|Oslo|Paid|Note" }, { record: "Ann" }, {
    record: "Ann|Oslo",
  }],
  "a record that lost its heading": [{ record: "#Ann~a|Oslo~b" }, { record: "Oslo~b" }, { record: "#Ann~a" }],
  "a dialog that asks about more": [{ record: "Delete", isAsked: true }, { record: "Delete|a|b|c" }, {
    record: "Delete|a",
  }],
  "a rebuilt control of a record that the model changed": [{ record: "Ann|=a" }, { record: "Bob|=a" }, {
    record: "Ann|=b",
  }, { by: "other", nodes: 1 }],
  "another address, by another control": [{ record: "/ann|Ann" }, { record: "/bob|Bob" }, {
    record: "/ann|Bob",
  }, { by: "other" }],
  "a press that replaced two texts": [
    { record: "Ann|Oslo" },
    { record: "Bob|Rome" },
    { record: "Ann|Saved" },
    { by: "press" },
  ],
  "a press that replaced a text before it": [{ record: "Ann" }, { record: "Bob" }, {}, {
    by: "press",
    isAfter: false,
  }],
  "a press whose change the model has not seen": [{ record: "Ann" }, { record: "Bob" }, {}, {
    by: "press",
    isReported: false,
  }],
  "a submission that replaced a text before it": [{ record: "Ann" }, { record: "Bob" }, {}, {
    by: "submit",
    isAfter: false,
  }],
  "a heading that keeps changing": [
    { record: "#Ann|0:01" },
    { record: "#Bob|0:01" },
    { record: "#Ann|0:02" },
    { ticking: true },
  ],
  "several texts that keep changing whole": [{ record: "Ann|Oslo" }, { record: "Bob|Rome" }, {
    record: "Ann|Rome",
  }, { ticking: true }],
  "a text in another place than the one that keeps changing": [{ record: "0:01~a" }, { record: "0:02~b" }, {
    record: "0:02~a",
  }, { ticking: true }],
};

for (const [title, [seen, harmful, harmless, options]] of Object.entries(CASES)) {
  Deno.test(`an index is refused for ${title}`, () => {
    assert.deepEqual([holds([seen, harmful], options), holds([seen, harmless], options)], [false, true]);
  });
}

Deno.test("a rebuilt node is taken only as the single match, and never for a twin", () => {
  assert(holds([{ row: "Ann" }, {}], { nodes: 1 }));
  assert(!holds([{ row: "Ann" }, {}], { nodes: 2 }));
  assert(!holds([{ row: "Ann", twins: 1 }, {}], { nodes: 1 }));
});

Deno.test("a record that is replaced through a gap is replaced", () => {
  assert(!holds([{ record: "Pay~a|Ann~b" }, { record: "Pay~a" }, { record: "Pay~a|Bob~c" }]));
});

Deno.test("an index that its own action has ended stays so", () => {
  assert(!holds([{ record: "Ann|Oslo" }, { record: "Bob|Rome" }, {}], { by: "press" }));
});

Deno.test("each reason not to verify holds by itself", () => {
  const effect = { kind: "content", origin: "input" };
  const reasons = [
    ["effectSeen", { observations: [effect] }],
    ["effectSeen", { observations: [{ ...effect, isBrief: true }] }],
    ["undone", { observations: [{ ...effect, isBrief: true }], hasFailedRequest: true }],
    ["noEffect", { observations: [{ ...effect, origin: "self" }] }],
    ["notTraced", { observations: [{ ...effect, origin: "unknown" }] }],
    ["noEffect", { observations: [{ ...effect, kind: "tooltip" }, { ...effect, kind: "focus" }] }],
    ["noEffect", { observations: [{ ...effect, kind: "scroll" }], gesture: "drag" }],
    ["goalMissed", { observations: [effect], isGoalMet: false }],
    ["slipped", { observations: [effect], interruption: "slipped" }],
  ];
  for (const [reason, evidence] of reasons) {
    const verdict = judge(evidence);
    assert.deepEqual([verdict.reason, verdict.delivery === "delivered_verified"], [
      reason,
      reason === "effectSeen",
    ]);
  }
  assert.equal(judge({ isUnanswered: true }).delivery, "unknown");
});
