// Interfaces drawn from a seed. Every <t> is a label that the reader must give whole, alone and in its place.
import { fontFaces } from "../rigs/phone/chromium.js";
import { dataFolder } from "../conformance/data.js";

const NAMES =
  ("Wi-Fi,Bluetooth,Personal Hotspot,Notifications,Sounds & Haptics,Screen Time,General,Control Centre," +
    "Display & Brightness,Wallpaper,Battery,Privacy & Security,App Store,Passwords,Contacts,Calendar,Reminders," +
    "Voice Memos,Storage,Keyboard,Language & Region,Software Update,Date & Time,Downloads,Family Sharing,Orders," +
    "Gift Cards,Help Centre,Travel Plans,Quick Actions,Plan B,Zoom Level,Exchange Rates,My Library").split(
      ",",
    );
const APPS =
  ("Photos,Camera,Maps,Weather,Clock,Notes,Stocks,Books,Podcasts,Health,Wallet,Settings,Files,Find My," +
    "Shortcuts,Fitness,Tips,Measure,Compass,App Store,FaceTime,Mail,Home,News,Quizzly,Parkrun,Budget 24")
    .split(",");
const VALUES = "On,Off,3,7,12,48,265,1024,Never,Automatic,5 min,$4.99,82%,English,2.4 GB,Not Connected".split(
  ",",
);
const SENTENCES =
  ("Are we still on for lunch?|Your parcel arrives on Friday|The code is 482913|Running ten minutes late|" +
    "Thanks, that works for me|Invoice 2041 is overdue|Gate B12 closes at 18:40|Please bring the blue folder|" +
    "Happy birthday!|Meeting moved to room 6|Write to help@example.com|Quarterly figures (draft)").split("|");
const ACTIONS = "Continue,Cancel,Sign In,Add to Basket,Delete,Save,Not Now,Buy,Share,Done,OK,Get Started"
  .split(",");
const ENGLISH = { names: NAMES, apps: APPS, values: VALUES, sentences: SENTENCES, actions: ACTIONS };
const COLOURS = ["#007aff", "#1f9d45", "#ff3b30", "#af52de", "#e07800", "#5856d6", "#0a7f8c", "#c2185b"];
const THEMES = [
  { page: "#f2f2f7", card: "#fff", ink: "#000", faint: "#8a8a8e" },
  { page: "#000", card: "#1c1c1e", ink: "#fff", faint: "#8d8d93" },
  { page: "#f6ecd9", card: "#fffaf0", ink: "#4a3520", faint: "#94805f" },
  { page: "#0d1b33", card: "#1b3054", ink: "#e3ecff", faint: "#8fa5cc" },
];
const SHAPES = [
  `<circle cx="10" cy="10" r="7"/><path d="M15 15l7 7"/>`,
  `<path d="M3 11l9-8 9 8v10H3z"/>`,
  `<path d="M12 2l3 7h7l-6 5 2 8-6-5-6 5 2-8-6-5h7z" fill="currentColor"/>`,
  `<rect x="2" y="5" width="20" height="14" rx="2"/><path d="M2 6l10 7 10-7"/>`,
  `<circle cx="12" cy="12" r="10"/><path d="M12 6v6l4 3"/>`,
  `<circle cx="12" cy="7" r="4" fill="currentColor"/><path d="M3 22c0-10 18-10 18 0z" fill="currentColor"/>`,
  `<path d="M5 18V10a7 7 0 0114 0v8h2H3zM10 22h4"/>`,
];

function tools(seed) {
  let state = seed * 7919 + 13;
  const random = () => (state = state * 48271 % 2147483647) / 2147483647;
  const pick = (list) => list[Math.floor(random() * list.length)];
  const some = (list, count) =>
    list.map((one) => [random(), one]).sort().slice(0, count).map(([, one]) => one);
  const icon = (size, shape = pick(SHAPES)) =>
    `<svg width="${size}" height="${size}" viewBox="0 0 24 24" fill="none" stroke="currentColor" stroke-width="2">${shape}</svg>`;
  const tile = (size) =>
    `<div class="mid" style="flex:none;width:${size}px;height:${size}px;border-radius:22%;color:#fff;background:${
      pick(COLOURS)
    }">${icon(size * 0.62)}</div>`;
  return { random, pick, some, icon, tile, theme: THEMES[seed % THEMES.length] };
}

const t = (text, style = "") => `<t style="${style}">${text.replaceAll("&", "&amp;")}</t>`;
const each = (list, draw) => list.map(draw).join("");
const row = (style, ...parts) => `<div class="row" style="${style}">${parts.join("")}</div>`;
const SPRING = `<i style="flex:1"></i>`;

export const LAYOUTS = {
  settings: ({ pick, some, icon, tile, theme, words }) =>
    `<div style="padding:50px 16px">${t(pick(words.names), "font-size:32px;font-weight:700")}
    <div style="margin-top:12px;border-radius:12px;background:${theme.card}">${
      each(some(words.names, 14), (name) =>
        row(
          `height:46px;padding:0 14px;border-bottom:.5px solid ${theme.faint}55`,
          tile(29),
          t(name),
          SPRING,
          row(`gap:5px;color:${theme.faint}`, t(pick(words.values)), icon(14, `<path d="M8 3l9 9-9 9"/>`)),
        ))
    }</div></div>`,

  home: ({ random, pick, some, tile, words }) =>
    `<div style="height:100vh;color:#fff;background:${
      each([1, 2, 3, 4, 5], () =>
        `radial-gradient(at ${random() * 100}% ${random() * 100}%,${pick(COLOURS)},#0000 45%),`)
    }repeating-linear-gradient(35deg,#456 0 30px,#678 60px)"><div style="display:grid;grid-template-columns:repeat(4,1fr);gap:20px 0;padding:70px 12px">${
      each(some(words.apps, 24), (name) =>
        `<div class="mid" style="gap:5px">${tile(60)}${t(name, "font-size:12px")}</div>`)
    }</div></div>`,

  chat: ({ pick, some, icon, theme, words }) =>
    `<div style="padding:60px 14px">${
      each(some(words.sentences, 11), (text, position) =>
        row(
          "margin:12px 0",
          position % 2 ? SPRING : "",
          `<div style="padding:8px 13px;border-radius:18px;background:${
            position % 2 ? `${pick(COLOURS)};color:#fff` : theme.card
          }">${t(text)}</div>`,
        ))
    }${
      row(
        `margin-top:40px;justify-content:space-around;color:${theme.faint}`,
        each(some(words.apps, 5), (name) =>
          `<div class="mid" style="gap:3px">${icon(24)}${t(name, "font-size:10px")}</div>`),
      )
    }</div>`,

  form: ({ pick, some, icon, theme, words }) =>
    `<div style="padding:60px 20px">${
      each(some(words.names, 4), (name) =>
        t(name.toUpperCase(), `font-size:12px;color:${theme.faint}`) +
        row(
          `margin:4px 0 16px;padding:10px;gap:8px;border:1px solid ${theme.faint};border-radius:8px`,
          icon(18),
          t(pick(words.sentences)),
        ))
    }${
      each(some(words.actions, 5), (name, position) =>
        `<div class="mid" style="margin:10px 0;height:46px;border-radius:23px;font-weight:600;${
          position % 3 === 2
            ? `border:2px solid;color:${COLOURS[0]}`
            : `color:#fff;background:${pick(COLOURS)}`
        }">${t(name)}</div>`)
    }</div>`,

  keypad: ({ some, theme }) =>
    `<div class="mid" style="padding:90px 0;gap:40px">${
      t("Enter Passcode", "font-size:22px")
    }<div style="display:grid;grid-template-columns:repeat(3,76px);gap:18px 26px">${
      each([..."1234567890"], (digit) =>
        `<div class="mid" style="height:76px;border-radius:50%;font-size:34px;background:${theme.card}">${
          t(digit)
        }</div>`)
    }</div>${row("gap:120px", each(some(ACTIONS, 2), (name) => t(name)))}</div>`,

  desktop: ({ pick, some, icon, theme }) =>
    `<div style="font-size:13px">${
      row(
        "height:26px;padding:0 18px;gap:20px",
        each("Finder File Edit View Go Window Help".split(" "), (name) => t(name)),
      )
    }${
      row(
        "align-items:start",
        `<div style="width:200px;padding:10px">${
          each(some(NAMES, 12), (name) =>
            row(
              "height:28px;gap:7px",
              `<span style="display:flex;color:${COLOURS[0]}">${icon(16)}</span>`,
              t(name),
            ))
        }</div>`,
        `<div style="flex:1;background:${theme.card}">${
          each(some(SENTENCES, 12), (text, position) =>
            `<div style="display:grid;grid-template-columns:2fr 1fr 1fr;justify-items:start;padding:4px 16px;${
              position === 3 ? "background:#0a60d6;color:#fff" : ""
            }">${t(text) + t(pick(APPS)) + t(pick(VALUES))}</div>`)
        }<div style="padding:16px;font-family:'Roboto Mono';font-size:12px">${
          each(["git commit --amend", "const total = price * 12;"], (code) => row("height:18px", t(code)))
        }</div></div>`,
      )
    }</div>`,

  call: ({ pick, some, icon }) =>
    `<div class="mid" style="height:100vh;gap:14px;color:#fff;background:radial-gradient(at 30% 20%,${
      pick(COLOURS)
    },#222)">${t(pick(NAMES), "font-size:28px")}${
      t("00:47", "opacity:.7")
    }<div style="display:grid;grid-template-columns:repeat(3,104px);gap:24px 4px;margin-top:90px">${
      each(some(ACTIONS, 6), (name) =>
        `<div class="mid" style="gap:8px"><div class="mid" style="width:70px;height:70px;border-radius:50%;background:#fff3">${
          icon(30)
        }</div>${t(name, "font-size:13px")}</div>`)
    }</div></div>`,

  statement: ({ random, pick, some, theme }) =>
    `<div style="padding:56px 16px"><div style="padding:20px;border-radius:18px;color:#fff;background:linear-gradient(120deg,${
      pick(COLOURS)
    },${pick(COLOURS)})">${t("Balance", "font-size:13px")}<br>${
      t(`£${(random() * 900).toFixed(2)}`, "font-size:38px;font-weight:700")
    }</div>${
      row(
        `margin:14px 0;padding:3px;gap:0;border-radius:9px;background:${theme.faint}44`,
        each(["Week", "Month", "Year"], (name, position) =>
          `<div class="mid" style="flex:1;height:28px;border-radius:7px;font-size:13px;background:${
            position ? "none" : theme.card
          }">${t(name)}</div>`),
      )
    }${
      each(some(APPS, 9), (name) =>
        row(
          "height:54px",
          `<div style="flex:1">${t(name, "font-size:16px")}<br>${
            t(`${1 + Math.floor(random() * 28)} March`, `font-size:12px;color:${theme.faint}`)
          }</div>`,
          t(`-${(random() * 90).toFixed(2)}`, `color:${pick(["#e5484d", theme.ink])}`),
        ))
    }</div>`,

  shop: ({ random, pick, some, tile, theme }) =>
    `<div style="padding:56px 12px">${
      row(
        "gap:8px",
        each(some(APPS, 4), (name) =>
          `<div style="padding:6px 12px;border-radius:15px;font-size:14px;background:${theme.ink};color:${theme.page}">${
            t(name)
          }</div>`),
      )
    }
    <div style="display:grid;grid-template-columns:1fr 1fr;gap:12px;margin-top:14px">${
      each(some(NAMES, 6), (name) =>
        `<div style="padding:10px;border-radius:10px;font-size:14px;background:${theme.card};box-shadow:0 2px 8px #0004"><div class="mid" style="height:110px;margin-bottom:8px;background:conic-gradient(${
          pick(COLOURS)
        },#fc6,${pick(COLOURS)})">${tile(44)}</div>${t(name, "font-weight:600")}${
          row(
            "margin-top:8px",
            t(`$${(random() * 200).toFixed(2)}`),
            SPRING,
            `<div style="padding:4px 10px;border-radius:6px;background:#ffd60a;color:#000">${t("Add")}</div>`,
          )
        }</div>`)
    }</div></div>`,

  inbox: ({ random, pick, some, tile, theme }) =>
    `<div style="padding:50px 16px 12px;color:#fff;background:linear-gradient(90deg,${pick(COLOURS)},${
      pick(COLOURS)
    })">${row("", t("Edit"), SPRING, t("Inbox", "font-weight:700"), SPRING, t("Filter"))}</div>${
      each(some(SENTENCES, 10), (text) =>
        row(
          "padding:13px 16px",
          tile(40),
          `<div style="flex:1">${
            row(
              "",
              t(pick(NAMES), "font-weight:600;font-size:16px"),
              SPRING,
              t(
                `${1 + Math.floor(random() * 12)}:${10 + Math.floor(random() * 50)}`,
                `font-size:13px;color:${theme.faint}`,
              ),
            )
          }${t(text, `font-size:14px;color:${theme.faint}`)}</div>`,
        ))
    }`,

  sheet: ({ pick, some, icon, theme }) =>
    `<div style="height:100vh;padding:120px 24px;box-sizing:border-box;background:linear-gradient(${
      pick(COLOURS)
    },#111)"><div class="mid" style="padding:18px;gap:8px;border-radius:16px;background:${theme.card}dd">${
      t(pick(NAMES), "font-weight:700")
    }${t(pick(SENTENCES), "font-size:13px")}${
      row(
        "gap:70px;margin-top:14px",
        each(some(ACTIONS, 2), (name, position) => t(name, `color:${position ? "#ff453a" : "#2b8cff"}`)),
      )
    }</div><div style="margin-top:40px;border-radius:14px;background:${theme.card}">${
      each(some(NAMES, 7), (name) => row("height:48px;padding:0 16px", t(name), SPRING, icon(20)))
    }</div></div>`,
};

const cross = (fonts, layouts, firstSeed) =>
  fonts.flatMap((font, row) =>
    layouts.map((layout, column) => ({
      font,
      layout,
      seed: firstSeed + row * 9 + column,
      scale: layout === "desktop" && row % 2 ? 1 : 2,
    }))
  );
const FAMILIAR = ["settings", "home", "chat", "form", "keypad", "desktop"];

/** What the reader was developed on, beside the public screens. */
export const DEVELOPMENT = cross(["Inter", "Roboto"], FAMILIAR, 1);
/** Other fonts and seeds throughout, and five more layouts. Whoever tunes the reader on these must replace them. */
export const HELD_OUT = cross(
  ["Noto Sans", "Montserrat", "IBM Plex Sans", "Lora"],
  Object.keys(LAYOUTS),
  500,
);

/** An image of the screen, and its labels with their centres from 0 to 1. */
export async function render(browser, screen, encoding = {}) {
  const { font, layout, seed, scale = 2, words = ENGLISH, css = "" } = screen;
  const kit = { ...tools(seed), words };
  const viewport = screen.viewport ??
    (layout === "desktop" ? { width: 900, height: 420 } : { width: 360, height: 780 });
  const page = await browser.newPage({ viewport, deviceScaleFactor: scale });
  await page.setContent(`<style>${fontFaces(font)}${fontFaces("Roboto Mono")}
    body{margin:0;overflow:hidden;font:17px "${font}";background:${kit.theme.page};color:${kit.theme.ink}}
    t{white-space:nowrap}svg{flex:none}.row{display:flex;align-items:center;gap:12px}
    .mid{display:flex;flex-direction:column;align-items:center;justify-content:center}${css}</style>${
    LAYOUTS[layout](kit)
  }`);
  const labels = await page.evaluate(async () => {
    await document.fonts.ready;
    return [...document.querySelectorAll("t")].map((label) => {
      const { x, y, width, height } = label.getBoundingClientRect();
      return { text: label.textContent, x: (x + width / 2) / innerWidth, y: (y + height / 2) / innerHeight };
    });
  });
  const image = new Uint8Array(await page.screenshot(encoding));
  await page.close();
  return { image, labels };
}

/** The labels that no reading gives exactly, alone and in the right place. */
export function missed(labels, readings) {
  return labels.filter(({ text, x, y }) =>
    !readings.some((one) => one.text === text && Math.abs(one.x - x) <= 0.04 && Math.abs(one.y - y) <= 0.015)
  );
}

/** Real iPhone screens with a sample of their labels, from the public test data beside the project. */
export function publicScreens() {
  const folder = dataFolder("phone-screens");
  return Object.entries(JSON.parse(Deno.readTextFileSync(`${folder}labels.json`)))
    .map(([name, labels]) => ({ name, labels, image: Deno.readFileSync(folder + name) }));
}
