// Forms of Ant Design and MUI. Each keeps its values in `state`.
import * as Mui from "@mui/material";
import * as Ant from "antd";
import { createElement as h, useState } from "react";
import { createRoot } from "react-dom/client";

const TREES = ["Alder", "Birch", "Cedar"];
const TOWNS = Array.from({ length: 200 }, (_, at) => `Town ${at}`);

function useForm(initial) {
  const [values, setValues] = useState(initial);
  globalThis.state = values;
  return [values, (name, value) => setValues((before) => ({ ...before, [name]: value }))];
}

function AntForm() {
  const [values, set] = useForm({ tree: "Alder", tags: ["Birch"], height: 10, potted: false });
  const item = (label, widget, props) => {
    const id = label.toLowerCase();
    const control = h(widget, { id, value: values[id], onChange: (value) => set(id, value), ...props });
    return h(Ant.Form.Item, { label, htmlFor: id }, control);
  };
  const options = (labels) => labels.map((value) => ({ value }));
  return h(
    Ant.Form,
    { style: { width: 500 } },
    item("Tree", Ant.Select, { options: options(TREES) }),
    item("Plot", Ant.Select, { options: options(TOWNS) }),
    item("Town", Ant.Select, { options: options(TOWNS), showSearch: true }),
    item("Tags", Ant.Select, { options: options(TREES), mode: "multiple" }),
    item("Search", Ant.AutoComplete, { options: options(TREES) }),
    item("Height", Ant.Slider, { max: 200 }),
    item("Potted", Ant.Switch),
  );
}

function MuiForm() {
  const [values, set] = useForm({ tree: "Alder", tags: ["Birch"], town: null, height: 10, potted: false });
  const select = (label, multiple) => {
    const name = label.toLowerCase();
    const onChange = ({ target }) => set(name, target.value);
    const props = { select: true, label, value: values[name], onChange, slotProps: { select: { multiple } } };
    return h(Mui.TextField, props, TREES.map((tree) => h(Mui.MenuItem, { key: tree, value: tree }, tree)));
  };
  const bound = (name) => ({ value: values[name], onChange: (_, value) => set(name, value) });
  return h(
    Mui.Stack,
    { spacing: 3, sx: { width: 400, margin: 3 } },
    select("Tree", false),
    select("Tags", true),
    h(Mui.Autocomplete, {
      ...bound("town"),
      options: TOWNS,
      renderInput: (props) => h(Mui.TextField, { ...props, label: "Town" }),
    }),
    h(Mui.Slider, { ...bound("height"), max: 200, "aria-label": "Height" }),
    h(Mui.FormControlLabel, { label: "Potted", control: h(Mui.Switch, bound("potted")) }),
  );
}

const root = document.querySelector("[data-form]");
createRoot(root).render(h(root.dataset.form === "ant" ? AntForm : MuiForm));
