// What the server says of itself, and its words for columns and options.
import { badge, el, put } from "./dom.js";
import { api } from "./server.js";

export const about = {};
export const terms = {};

export async function loadWords() {
  const [facts, words] = await Promise.all([api("about"), api("page/terms")]);
  Object.assign(about, facts);
  Object.assign(terms, words);
  credit(about.provenance);
}

export const columnsOf = (table, prefix = "") => terms.tables[table].map((name) => {
  const column = terms.columns[name];
  return { ...column, key: prefix + (column.key ?? name) };
});

// The library's messages name arguments, as in `sheet` or `test="ranked"`. The page has controls.
function inOurWords(message) {
  let text = message;
  for (const [theirs, ours] of Object.entries(terms.phrases ?? {})) text = text.replaceAll(theirs, ours);
  const titled = (group, name) => terms[group] && Object.hasOwn(terms[group], name) && terms[group][name].title;
  return text
    .replace(/`(\w+)(?:="?([^`"]*)"?)?`/g, (whole, name, value) =>
      titled("options", name) ? `“${titled("options", name)}${value && value !== "True" ? `: ${value}` : ""}”` : whole)
    .replace(/\bmirlink_(\w+)/g, (whole, name) => (titled("columns", name) ? `“${titled("columns", name)}”` : whole));
}

export const failure = (error) => el("p", { class: "error", role: "alert" }, inOurWords(error.message));

// The data's own notes stand in the footer, so pages show only the others.
export function notices(notes, shownElsewhere = []) {
  const own = notes.filter((note) => ![...about.notes, ...shownElsewhere].includes(note));
  return own.length > 0 && el("ul", { class: "notes" }, own.map((note) => el("li", {}, inOurWords(note))));
}

export function glossary(columns, { statuses = [], open = false } = {}) {
  const entries = [
    ...statuses.map((status) => [badge(status), terms.statuses[status]]),
    ...columns.map((column) => [column.title, column.help]),
  ].filter(([, help]) => help);
  return entries.length > 0 && el("details", { class: "glossary", open },
    el("summary", {}, "What the terms mean"),
    el("dl", {}, entries.map(([title, help]) => el("div", {}, el("dt", {}, title), " ", el("dd", {}, help)))));
}

// A labelled menu, tick box or number for one of the server's options. Choices are [value, text].
export function control(name, value, onChange, choices = terms.options[name].choices?.map((one) => [one, one])) {
  const id = `option-${name}`;
  const { title, help } = terms.options[name];
  const shared = { id, "aria-describedby": `${id}-help` };
  const isTick = typeof value === "boolean";
  const input = choices
    ? el("select", shared, value == null && el("option", { value: "" }, "none"),
      choices.map(([own, text]) => el("option", { value: own, selected: String(own) === String(value) }, text)))
    : el("input", { ...shared, ...(isTick ? { type: "checkbox", checked: value } : { type: typeof value === "number" ? "number" : "text", step: "any", value }) });
  input.addEventListener("input", () => input.classList.add("unsent"));
  input.addEventListener("change", () => {
    input.classList.remove("unsent");
    onChange(name, isTick ? input.checked : input.value);
  });
  const label = el("label", { for: id }, title);
  return el("div", { class: isTick ? "control tick" : "control" },
    isTick ? [input, label] : [label, input], el("small", { id: `${id}-help` }, help));
}

// Drawing controls anew must not cost a keyboard user their place, or what they are typing.
export function putControls(node, controls) {
  const focused = node.contains(document.activeElement) && document.activeElement.id;
  const place = controls.findIndex((one) => one.querySelector("input")?.id === focused);
  const typedIn = place >= 0 && node.querySelector(".control:has(.unsent:focus)");
  if (typedIn) {
    [...node.children].filter((one) => one !== typedIn).forEach((one) => one.remove());
    typedIn.before(...controls.slice(0, place));
    typedIn.after(...controls.slice(place + 1));
  } else {
    put(node, controls);
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }
}

// The footer names each source that the model, or anything on this page, has read.
export function credit(provenance) {
  for (const source of terms.credits) source.is_read ||= source.paths.some((path) => path in provenance.sha256);
  const { version, data, model } = about.provenance;
  const sources = terms.credits.filter((source) => source.is_read).map((source, index) =>
    [index ? ", " : "Data from ", source.url ? el("a", { href: source.url }, source.title) : source.title]);
  put(document.getElementById("footer"),
    el("p", {}, `mirlink ${version} · data: ${data} · model: ${model}`),
    sources.length > 0 && el("p", {}, sources, "."),
    about.notes.map((note) => el("p", {}, inOurWords(note))));
}
