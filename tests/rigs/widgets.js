// Controls that behave as AppKit's do, through accessibility and under the pointer.
import { Element } from "./element.js";
import { menuItem, popUp } from "./menus.js";

export function text(value, options) {
  return new Element("AXStaticText", { AXValue: value, ...options });
}

export function group(children, options) {
  return new Element("AXGroup", options, children);
}

export function row(...children) {
  return group(children, { flow: "row" });
}

export function button(title, onPress = () => {}, options) {
  return new Element("AXButton", {
    AXTitle: title,
    AXEnabled: true,
    actions: { AXPress: onPress },
    ...options,
  });
}

export function checkbox(title, options) {
  const AXPress = (box) => box.set("AXValue", box.get("AXValue") === 1 ? 0 : 1);
  return new Element("AXCheckBox", { AXTitle: title, AXValue: 0, actions: { AXPress }, ...options });
}

export function radioGroup(titles, options) {
  let [chosen] = titles;
  const radio = (title) =>
    new Element("AXRadioButton", {
      AXTitle: title,
      AXValue: () => Number(chosen === title),
      actions: { AXPress: () => chosen = title },
      ...options,
    });
  return new Element("AXRadioGroup", { flow: "row" }, titles.map(radio));
}

/**
 * As in AppKit, taking the focus selects all of a one-line field, and only a focused one takes an insertion.
 * `edited` is the text as its editor last had it: a written value bypasses that (trycua/cua#3852).
 */
export function field(name, value = "", { role = "AXTextField", onEnter, ...options } = {}) {
  let selection = { location: value.length, length: 0 };
  const element = new Element(role, {
    AXDescription: name,
    AXValue: () => element.text,
    text: value,
    size: [220, 22],
    selectAll: () => selection = { location: 0, length: element.text.length },
    onText(typed) {
      const { location, length } = selection;
      element.text = element.text.slice(0, location) + typed + element.text.slice(location + length);
      selection = { location: location + typed.length, length: 0 };
      element.edited = element.text;
    },
    onKey({ code }) {
      if (code === 36) (onEnter ?? element.onText)("\n");
      if (code !== 51) return;
      if (!selection.length && selection.location) {
        selection = { location: selection.location - 1, length: 1 };
      }
      element.onText("");
    },
    onClick() {
      element.app.focus = element;
      selection = { location: element.text.length, length: 0 };
    },
    setters: {
      AXValue(written) {
        element.text = String(written);
        selection = { location: element.text.length, length: 0 };
      },
      AXFocused(wanted) {
        if (!wanted) return void (element.app.focus = undefined);
        element.app.focus = element;
        if (role !== "AXTextArea") element.selectAll();
      },
      AXSelectedText: (typed) => element.app.focus === element && element.onText(typed),
      AXSelectedTextRange: (range) => selection = range,
    },
    ...options,
  });
  return element;
}

/** A field of a web page or a Catalyst app. It reads back a written value that it never takes (trycua/cua#2081). */
export function echoingField(name, options) {
  const element = field(name, "", options);
  const echo = (written) => element.set("AXValue", written);
  Object.assign(element.setters, { AXValue: echo, AXSelectedText: echo });
  return element;
}

/** A label beside a control that has no name of its own. */
export function labelled(label, control) {
  const caption = text(label);
  return row(caption, control.set("AXTitleUIElement", caption));
}

export function popUpButton(name, choices) {
  const choose = (choice) => menuItem(choice, "", () => element.set("AXValue", choice));
  const element = new Element("AXPopUpButton", {
    AXDescription: name,
    AXValue: choices[0],
    size: [160, 22],
    blocks: true,
    actions: { AXPress: () => popUp(element, choices.map(choose)) },
  });
  return element;
}

/** A stepper takes no value, only steps. */
export function slider(name, value, [min, max], role = "AXSlider") {
  const put = (wanted) => element.set("AXValue", Math.min(max, Math.max(min, wanted)));
  const step = (by) => () => put(element.get("AXValue") + by);
  const element = new Element(role, {
    AXDescription: name,
    AXValue: value,
    AXMinValue: min,
    AXMaxValue: max,
    actions: { AXIncrement: step(1), AXDecrement: step(-1) },
    setters: role === "AXSlider" ? { AXValue: put } : {},
  });
  return element;
}

/** `state.scrollY` moves between 0 and what `contentHeight` allows, by wheel or by the scroll bar's value. */
function scrolling(area, state, contentHeight) {
  const most = () => Math.max(0, contentHeight() - area.size[1]);
  const scrollTo = (y) => state.scrollY = Math.round(Math.min(most(), Math.max(0, y)));
  area.onWheel = ({ dy }) => scrollTo(state.scrollY - dy);
  area.add(
    new Element("AXScrollBar", {
      at: [area.size[0] - 12, 0],
      size: [12, area.size[1]],
      AXValue: () => state.scrollY / (most() || 1),
      setters: { AXValue: (share) => scrollTo(share * most()) },
    }),
  );
  return scrollTo;
}

export function scrollArea(size, children) {
  const content = group(children);
  const area = new Element("AXScrollArea", { size, scrollY: 0 }, [content]);
  const scrollTo = scrolling(area, area, () => content.frame.height);
  for (const one of content.descendants()) {
    one.actions.AXScrollToVisible = () => scrollTo(one.frame.y - content.frame.y);
  }
  return area;
}

const ROW_PITCH = 28;

/**
 * A table of `records`, each a list of cell texts. It reuses its few row elements as it scrolls, which is the
 * worst case for identity. `onOpen`, `onDropOn` and `contextMenu` get a record.
 */
export function table(columns, records, { shown = 15, onOpen, onDropOn, contextMenu } = {}) {
  const state = { scrollY: 0, selected: undefined };
  const first = () => Math.round(state.scrollY / ROW_PITCH);
  const rows = Array.from({ length: Math.min(shown, records.length) }, (_, place) => {
    const record = () => records[first() + place];
    const cell = (_, column) =>
      new Element("AXCell", { size: [190, 22] }, [
        new Element(column ? "AXStaticText" : "AXTextField", {
          AXValue: () => record()?.[column],
          size: [180, 22],
        }),
      ]);
    const element = new Element("AXRow", {
      AXSubrole: "AXTableRow",
      AXIndex: () => first() + place,
      AXSelected: () => state.selected === record(),
      flow: "row",
      record,
      setters: { AXSelected: (wanted) => state.selected = wanted ? record() : undefined },
      actions: contextMenu
        ? { AXShowMenu: () => popUp(element.app.element, contextMenu(record()), element.frame) }
        : {},
      onClick: ({ clicks }) => clicks === 2 ? onOpen?.(record()) : state.selected = record(),
      onDrop: (source) => onDropOn?.(record(), source.chain.find((one) => one.record)?.record()),
    }, columns.map(cell));
    return element;
  });
  const header = row(
    ...columns.map((title) => button(title, undefined, { AXSubrole: "AXSortButton", size: [190, 22] })),
  );
  const buildAll = ({ app }) => {
    app.scene.counts.hiddenRowsBuilt += records.length - rows.length;
    return rows;
  };
  const element = new Element("AXTable", {
    AXHeader: header,
    AXVisibleRows: () => rows.filter((one) => one.record()),
    AXChildren: buildAll,
    AXRows: buildAll,
    AXFrame: ({ frame }) => ({
      ...frame,
      y: frame.y - state.scrollY,
      height: (records.length + 1) * ROW_PITCH,
    }),
    startOf: (name) => name === "AXRows" ? rows : undefined,
    lengthOf: (name) => name === "AXRows" ? records.length : undefined,
  }, [header, ...rows]);
  const area = new Element("AXScrollArea", {
    size: [columns.length * 196 + 12, (shown + 1) * ROW_PITCH],
    state,
  }, [element]);
  scrolling(area, state, () => (records.length + 1) * ROW_PITCH);
  return area;
}

/** The three buttons of a title bar. */
export function windowButtons() {
  const window = (element) => element.chain.find((one) => one.role === "AXWindow");
  const presses = {
    AXCloseButton: (element) => window(element).remove(),
    AXMinimizeButton: (element) => window(element).set("AXMinimized", true),
    AXFullScreenButton: (element) => window(element).set("AXFullScreen", true),
  };
  return Object.entries(presses).map(([AXSubrole, press], place) =>
    button(undefined, press, { AXSubrole, at: [8 + 20 * place, 6], size: [14, 14] })
  );
}

export function showSheet(window, children, options) {
  const sheet = new Element("AXSheet", options, children);
  window.add(sheet);
  return window.app.scene.show(sheet, window.frame.x + 60, window.frame.y + 28);
}
