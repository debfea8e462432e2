// What the server understood of a user's table, with controls to correct it.
import { button, el, facts, put } from "./dom.js";
import { api, newestOnly } from "./server.js";
import { plainTable } from "./table.js";
import { count } from "./values.js";
import { control, failure, notices, putControls, terms } from "./words.js";

// What a choice makes void, since it was about another part of the file.
const DEPENDENT = { sheet: /column|contrast|reverse/, contrast: /_column|reverse/ };

// `changed` holds only what the user chose: to name a column also says how to read it.
export function previewCard(changed, onChange) {
  const [summary, controls, details] = [el("div", { "aria-live": "polite" }), el("div", { class: "controls" }), el("div")];
  const undo = button("Undo my changes", () => onChange(changed = {}));
  const node = el("section", { class: "card", id: "preview", hidden: true }, el("h2", {}, "What was understood"), summary, controls, details, undo);
  const newest = newestOnly();
  const options = () => ({ ...changed, by_position: true });

  function change(name, value) {
    changed = Object.fromEntries(Object.entries(changed).filter(([other]) => !DEPENDENT[name]?.test(other)));
    if (value === "") delete changed[name];
    else changed[name] = value;
    onChange(changed);
  }

  function draw({ understood, options: offered }) {
    put(summary, facts([
      ["Rows", count(understood.n_rows)],
      ["Names resolved", count(understood.n_resolved)],
      ...(understood.n_significant == null ? [] : [["Significant", count(understood.n_significant)]])]));
    putControls(controls, offered.map(({ name, value, choices }) => control(name, value, change, choices)));
    const columns = understood.headers.map((title, key) => ({ key, title, form: key + 1 === understood.column && "chosen" }));
    put(details, columns.length > 1 && plainTable("The first rows", columns, understood.first_rows, "sample"), notices(understood.notes));
  }

  // The controls stay, and any other that the message names is added, so that there is a way on.
  function refuse(error) {
    put(summary, failure(error));
    put(details);
    for (const [, name] of error.message.matchAll(/`(sheet|\w*column)`/g)) {
      if (name in terms.options && !document.getElementById(`option-${name}`)) controls.append(control(name, changed[name] ?? "", change));
    }
  }

  function show(file) {
    undo.hidden = !Object.keys(changed).length;
    const showing = (action) => (outcome) => {
      node.hidden = !file;
      if (file) action(outcome);
    };
    return newest(file && api("preview", {}, { file, ...options() }), showing(draw), showing(refuse));
  }

  function reset() {
    changed = {};
    put(controls);
    show(null);
  }

  return { node, show, reset, options };
}
