// The page of one pair. Each card is a section that the server names, drawn by its form.
import { growing, network } from "./charts.js";
import { badge, card, el, facts, heading, quiet } from "./dom.js";
import { inAddress, parameters } from "./memory.js";
import { api } from "./server.js";
import { used } from "./table.js";
import { counted, drawn, level, link, pairUrl, signed, track } from "./values.js";
import { columnsOf, credit, glossary, notices, terms } from "./words.js";

const FIRST_PAPERS = 4;
const NETWORK_LINKS = 6;

export async function pairPage() {
  const [mirna, disease, arm] = ["mirna", "disease", "arm"].map((name) => parameters.get(name));
  const explain = (name) => api("explain", { mirna: name, disease });
  // An arm that several miRNAs share, such as miR-517-5p, does not say which is meant.
  const ofArm = arm && await explain(arm).catch(() => null);
  const { results, notes, pair, sections, provenance } = ofArm?.pair.mirna === mirna ? ofArm : await explain(mirna);
  credit(provenance);
  const { first, within, links } = terms.sections;
  const rowsOf = (name) => results.filter((row) => row.section === name);
  const place = ({ name }) => (first.includes(name) ? first.indexOf(name) : first.length);
  const ordered = sections.toSorted((a, b) => place(a) - place(b));
  const content = (section) => [
    quiet(section.help), FORMS[section.form](rowsOf(section.name), section, pair),
    sections.filter(({ name }) => within[name] === section.name).map((inner) => [el("h3", {}, inner.title), content(inner)])];
  const cards = (chosen) => ordered.filter((section) => chosen(section) && !within[section.name])
    .map((section) => card(section.title, content(section)));
  const [mirnas, diseases] = ["mirna", "disease"].map((kind) =>
    rowsOf(Object.keys(links).find((name) => links[name] === kind && rowsOf(name)[0]?.value)).slice(0, NETWORK_LINKS));
  const columns = used(columnsOf("pair"), [pair]);
  return [
    heading("Pair", [link("mirna", pair.mirna), " and ", link("disease", pair.disease)]),
    facts(columns.map((column) => [column.title, drawn(column, pair[column.key])])),
    glossary(columns, { statuses: [pair.status] }),
    notices(notes),
    el("div", { class: "columns ragged" }, cards(({ form }) => form === "papers")),
    packed([
      ...cards(({ form, name }) => form !== "papers" && first.includes(name)),
      ...(mirnas.length + diseases.length ? [card("Known links around the pair", network(pair, mirnas, diseases))] : []),
      ...cards(({ form, name }) => form !== "papers" && !first.includes(name))]),
  ];
}

// Cards of unequal height, each in the first free place of a fine grid, so that no gaps are left.
function packed(cards) {
  const sizes = new ResizeObserver((entries) => entries.forEach(({ target }) => fit(target)));
  const fit = (node) => { node.style.gridRowEnd = `span ${Math.ceil(node.offsetHeight / 4) + 4}`; };
  cards.forEach((node) => sizes.observe(node));
  return el("div", { class: "columns packed" }, cards);
}

function cited(row) {
  const pmids = row.pmids ? row.pmids.split(" ") : [];
  return pmids.length > 0 && el("a", { href: row.url, class: "cited" }, pmids.length > 1 ? counted(pmids.length, "paper") : `PMID ${pmids[0]}`);
}

function item(row, section, pair) {
  const kind = terms.sections.links[section.name];
  const href = kind ? pairUrl({ mirna: pair.mirna, disease: pair.disease, [kind]: row.item }) : !row.pmids && row.url;
  return el("span", {}, href ? el("a", { href }, row.item) : row.item, row.detail && el("small", { class: "detail" }, row.detail));
}

const FORMS = {
  rows: (rows, section, pair) => el("ul", { class: "rows" }, rows.map((row) => el("li", {},
    item(row, section, pair),
    row.value != null && !(section.name in terms.sections.links) && el("b", {}, signed(row.value)),
    cited(row)))),

  chips: (rows) => el("p", { class: "chips" }, rows.map((row) => el("a", { href: row.url }, row.item))),

  bars(rows, section, pair) {
    const values = rows.map((row) => row.value ?? 0);
    const [low, high] = [Math.min(0, ...values), Math.max(1, ...values)];
    const text = low < 0 ? signed : high < 10 ? (value) => value.toFixed(2) : level;
    return rows.map((row) => el("div", { class: "bar" }, item(row, section, pair), row.value != null && [
      el("b", {}, text(row.value)),
      track(Math.abs(row.value) / (high - low), row.value < 0 && "against", (Math.min(row.value, 0) - low) / (high - low))]));
  },

  papers: (rows, section) => growing(el("ul", { class: "papers" }), rows, (row) => el("li", {},
    row.title && el("p", { class: "title" }, el("a", { href: row.url }, row.title)),
    cited(row),
    el("small", {}, [row.item, row.category?.replaceAll("_", " "), row.sources].filter(Boolean).join(" · ")),
    row.causal && badge("causal"),
    row.detail && el("p", {}, row.detail)), FIRST_PAPERS, inAddress, section.name),
};
