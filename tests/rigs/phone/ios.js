// The phone's own software, which runs in ios.html. The Mac side reaches it through `ios`.
const APPS = ["Settings", "Notes", "Mail", "Clock", "Videos", "Passwords", "Note Taker", "Broken", "Café"];
const SETTINGS =
  ("Wi-Fi,Bluetooth,Battery,General,Accessibility,Camera,Control Centre,Wallpaper,Notifications,Sounds," +
    "Focus,Screen Time,Emergency,Privacy,Game Centre,Wallet,Calendar,Contacts,Reminders,Maps,Compass,Measure,Health," +
    "Music,Podcasts,Books,Weather,Stocks,Translate,Device Name,Keyboards,Storage,Updates,Developer,Legal")
    .split(",");
const LONG_SETTINGS = SETTINGS.toSpliced(
  28,
  0,
  ...SETTINGS.slice(3, 28).map((name) => `Old${name.split(" ")[0]}`),
);
const CORRECTIONS = { teh: "the", noracu: "normal" };
const POINT = 0.7888;

const byId = (id) => document.getElementById(id);
const state = {
  /** The open app and its pages, or "home", "spotlight" or "switcher". */
  stack: ["home"],
  fields: {},
  focus: undefined,
  isAllSelected: false,
  switches: {},
  mail: ["Invoice from Acme", "Lunch on Friday", "Boarding pass", "Weekly report"],
  seconds: 10,
  /** What the page "Markup" shows. */
  markup: "",
  /** Settings in small print, with three more columns. */
  isDense: false,
  /** What the phone took each piece of input for. */
  log: [],
};
const scrolled = {};

function element(className, children = [], onTap, tag = "div") {
  const made = Object.assign(document.createElement(tag), { className, onTap });
  made.append(...[children].flat());
  return made;
}
const title = (text) => element("", text, undefined, "h1");
const back = (text) => element("", text, () => go(state.stack.slice(0, -1)), "nav");
const row = (name, value = "", onTap) =>
  element("row", [element("", name), value.nodeType ? value : element("faint", value)], onTap);

/** Only the square takes a tap. */
function icon(name) {
  const square = element("icon", [], () => go(name === "Broken" ? ["home"] : [name]));
  square.style.background = `hsl(${APPS.indexOf(name) * 47 + 10} 80% 62%)`;
  return element("", [square, name]);
}

function field(name, isSecure = false) {
  const text = state.fields[name] ?? "";
  const isFocused = state.focus === name;
  const shown = element("", isSecure ? "•".repeat(text.length) : text, undefined, "span");
  if (isFocused && state.isAllSelected) shown.style.background = "#b9d7ff";
  const parts = [
    shown,
    ...isFocused ? [element("caret")] : [],
    ...text ? [] : [element("faint", name, undefined, "span")],
  ];
  return element("field", parts, () => Object.assign(state, { focus: name, isAllSelected: false }));
}

function settingsRow(name) {
  const flip = () => state.switches[name] = !state.switches[name];
  if (name === "Wi-Fi") return row(name, state.switches[name] ? "Connected" : "Disabled", flip);
  if (name === "Bluetooth") return row(name, element(`switch ${state.switches[name] ? "on" : ""}`), flip);
  return row(
    name,
    "",
    name === "Battery" ? undefined : () => go(["Settings", name], name === "Device Name" && "Name"),
  );
}

function denseRow(name, position) {
  const made = settingsRow(name);
  const figures = [
    `${position * 37 + 12} MB`,
    `${position % 28 + 1} May`,
    `v${position + 2}.${position % 7}`,
  ];
  made.firstChild.after(...figures.map((figure) => element("faint", figure)));
  made.classList.add("dense");
  return made;
}

const PAGES = {
  Markup: () => [Object.assign(element("scroller"), { innerHTML: state.markup })],
  home: () => [element("grid", APPS.map(icon))],
  switcher: () => [title("Recent"), row("Settings")],
  spotlight() {
    const query = (state.fields.Search ?? "").trim();
    const hits = APPS.filter((name) =>
      query && name.slice(0, query.length).localeCompare(query, "en", { sensitivity: "base" }) === 0
    );
    const suggestion = element("", query, () => go(["Safari"]), "nav");
    return [
      element("faint", "Top Hit", undefined, "nav"),
      element("grid", hits.map(icon)),
      element("scroller", suggestion),
      field("Search"),
      element("", [], undefined, "h1"),
    ];
  },
  Settings: () => [
    title("Settings"),
    element("scroller", state.isDense ? LONG_SETTINGS.map(denseRow) : SETTINGS.map(settingsRow)),
  ],
  "Device Name": () => [back("Settings"), title("Device Name"), field("Name")],
  Notes: () => [title("Notes"), element("scroller", [row("Shopping list"), field("Write something")])],
  Passwords: () => [
    title("Sign in"),
    element("scroller", [
      row("Account"),
      field("Password", true),
      row("Reveal", state.switches.reveal ? state.fields.Password : "", () => state.switches.reveal = true),
    ]),
  ],
  Mail: () => [
    title("Inbox"),
    element("scroller", [
      ...state.mail.map((subject) =>
        row(
          subject,
          element("danger", "Delete", () => state.mail = state.mail.filter((one) => one !== subject)),
        )
      ),
      row(element("", ["Read our new ", element("", "Terms", () => go(["Mail", "Terms"]), "span")])),
    ]),
    element(
      "tabs",
      ["Primary", "Updates", "Archive"].map((name) =>
        element("", [element("", [], undefined, "i"), element("", name, () => go(["Mail", name]))])
      ),
    ),
  ],
  Clock:
    () => [title("Timer"), element("scroller", [row("Nothing here"), row("Elapsed", `00:${state.seconds}`)])],
  Videos: () => [
    title("Videos"),
    element("video"),
    element("scroller", [
      row("Nothing here"),
      row("Like", state.switches.like ? "Liked" : "", () => state.switches.like = true),
    ]),
  ],
};

function go(stack, focus) {
  Object.assign(state, { stack, focus: focus || undefined, isAllSelected: false });
  byId("app").replaceWith(Object.assign(element("entering"), { id: "app" }));
}

function draw() {
  const page = state.stack.at(-1);
  const plain =
    () => [...state.stack[1] ? [back(state.stack[0])] : [], title(page), row(`All about ${page}`)];
  for (const look of ["home", "spotlight", "switcher"]) byId("app").classList.toggle(look, look === page);
  byId("app").replaceChildren(...(PAGES[page] ?? plain)());
  document.querySelector(".scroller")?.scrollTo(0, scrolled[page] ?? 0);
}

function insert(text) {
  if (!state.focus) return;
  state.fields[state.focus] = (state.isAllSelected ? "" : state.fields[state.focus] ?? "") + text;
  state.isAllSelected = false;
}

const ACTIONS = {
  tap(x, y) {
    let target = document.elementFromPoint(x, y);
    state.log.push(`tap ${target.textContent.slice(0, 30)}`);
    while (target && !target.onTap) target = target.parentElement;
    target?.onTap();
  },
  longPress(x, y) {
    state.log.push(`long press ${document.elementFromPoint(x, y).parentElement.textContent.slice(0, 30)}`);
    ACTIONS.alert("Remove App");
    // iOS dims everything behind a context menu.
    byId("alert").style.boxShadow = "0 0 0 100vmax #0004";
  },
  swipe(direction) {
    state.log.push(`swipe ${direction}`);
    if (direction === "left" && state.stack[0] === "home") go(["App Library"]);
  },
  scroll(points) {
    const scroller = document.querySelector(".scroller");
    scroller?.scrollBy(0, points / POINT);
    scrolled[state.stack.at(-1)] = scroller?.scrollTop;
  },
  key(key) {
    const text = state.fields[state.focus] ?? "";
    if (key === "selectAll") state.isAllSelected = true;
    else if (key === "\b" && state.focus) {
      state.fields[state.focus] = state.isAllSelected ? "" : text.slice(0, -1);
    } else if (key === "\r") {
      state.log.push(`return ${text}`);
      state.focus = undefined;
      ACTIONS.alert("Saved");
    } else {
      if (key === " " && state.focus === "Write something") {
        state.fields[state.focus] = text.replace(/\w+$/, (word) => CORRECTIONS[word] ?? word);
      }
      insert(key);
    }
  },
  paste: insert,
  go(stack, focus) {
    byId("alert").textContent = byId("alert").style.boxShadow = "";
    if (stack[0] !== state.stack[0] || stack[0] !== "home") go(stack, focus);
  },
  set: (changes) => Object.assign(state, changes),
  markup: (markup) => Object.assign(state, { stack: ["Markup"], markup }),
  banner: (text) => byId("banner").textContent = text,
  alert: (...lines) => byId("alert").replaceChildren(...lines.map((line) => element("", line))),
  hover: (isOver) => document.body.classList.toggle("hovering", isOver),
  state() {},
};

let changes = 0;
new MutationObserver(() => changes++).observe(document, {
  subtree: true,
  childList: true,
  attributes: true,
  characterData: true,
});
/** The same number for as long as the page looks the same. Undefined while something is animated. */
globalThis.version = () => document.getAnimations().length ? void changes++ : changes;

globalThis.ios = (action, args) => {
  if (action !== "state") changes++;
  ACTIONS[action](...args);
  if (action !== "state" && action !== "scroll") draw();
  return state;
};

setInterval(() => {
  state.seconds = 10 + (state.seconds - 9) % 50;
  if (state.stack[0] === "Clock") draw();
}, 400);
setInterval(() => {
  for (const { style } of document.querySelectorAll(".caret")) {
    style.opacity = style.opacity === "0" ? "1" : "0";
  }
}, 500);
draw();
