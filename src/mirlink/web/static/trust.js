// How far to trust the scores, from the tests of the model that this server runs.
import { barChart, legend } from "./charts.js";
import { card, copyButton, el, heading, quiet } from "./dom.js";
import { api } from "./server.js";
import { plainTable } from "./table.js";
import { count, figure, percent } from "./values.js";
import { about, credit, failure, glossary, terms } from "./words.js";

const TITLE = "How far to trust the scores";
const exactPercent = (value) => `${(100 * value).toFixed(1)}%`;

export async function trustPage() {
  const paragraph = el("p", { class: "quote" }, about.methods);
  const methods = card("For your methods section", paragraph, copyButton(paragraph));
  const found = await api("page/trust").catch((error) => error);
  if (found instanceof Error) return [heading("Back-test", TITLE), failure(found), methods];
  credit(found.provenance);
  const { charts, points, tables } = terms.trust;
  const figures = found.figures.map((row) => {
    const text = row.form === "percent" ? exactPercent : figure;
    return { ...row, model: text(row.model), baseline: text(row.baseline) };
  });
  return [
    heading("Back-test", TITLE, el("p", { class: "lead" }, found.summary)),
    el("div", { class: "columns" },
      Object.entries(charts).map(([name, { title, help }]) => found.bands[name].length > 0 && card(title,
        quiet(`The share of new pairs that was reported from ${found.years}. A full bar is 100%. `, help), chart(found.bands[name]))),
      card("Beside ranking by popularity alone",
        plainTable("Back-test", tables.figures, figures, "plain"), glossary(found.figures, { open: true })),
      card("What this does and does not say",
        el("ul", { class: "points" }, [...points, found.advice].filter(Boolean).map((point) => el("li", {}, point))))),
    found.shortlist && card("The shortlist, against measurements in patients",
      el("p", {}, found.shortlist.summary),
      plainTable("The shortlist's test", tables.shortlist, found.shortlist.rows, "plain stacked"),
      glossary(tables.shortlist, { open: true })),
    methods,
  ];
}

const chart = (bands) => [
  legend([["model", "model"], ["muted", "popularity"]]),
  barChart(bands.map((band) => ({
    label: `${count(band.first_rank)}–${count(band.last_rank)}`,
    bars: [[band.observed], [band.popularity, "muted"]].map(([share, kind]) => ({ share, kind, text: percent(share) })),
  }))),
];
