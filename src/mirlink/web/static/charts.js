// Charts. Only their marks stretch with the page, so that the text keeps its size on a phone.
import { button, el, put, quiet, svg } from "./dom.js";
import { count, figure, pairUrl, signed, track } from "./values.js";

const MOST_POINTS = 5000;
const MOST_LABELS = 6;

// A row has a label and `bars`, each with its text, its share of the width, and perhaps a kind and a start.
export const barRow = ({ label, bars }) => el("li", {}, el("span", { class: "label" }, label),
  el("span", { class: "marks" }, bars.map(({ share, kind, start, text }) => [track(share, kind, start), el("b", {}, text)])));

export const barChart = (rows, kind = "") => el("ul", { class: `bars ${kind}` }, rows.map(barRow));

export const legend = (entries) => el("p", { class: "legend" },
  entries.map(([kind, text]) => el("span", {}, el("i", { class: kind }), text)));

// Fills a list with its first items, and offers the rest.
export function growing(list, items, draw, first, memory, name) {
  const all = button(`Show all ${count(items.length)}`, () => { memory.set(name, "all"); show(); }, { class: "more" });
  function show() {
    all.hidden = memory.get(name) === "all" || items.length <= first + 1;
    put(list, (all.hidden ? items : items.slice(0, first)).map(draw));
  }
  show();
  return [list, all];
}

function ticks(most) {
  const power = 10 ** Math.floor(Math.log10(most / 4));
  const step = [1, 2, 5, 10].map((times) => times * power).find((size) => most / size <= 4);
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, index) => Number((index * step).toPrecision(6)));
}

// A point has a pair's names, `status`, `change`, `p` and `isSignificant`.
export function volcano(all, threshold) {
  const points = all.toSorted((a, b) => a.p - b.p).slice(0, MOST_POINTS);
  const least = Math.min(threshold ?? 1, 0.1, points.find(({ p }) => p > 0)?.p ?? 1);
  const height = (p) => -Math.log10(p || least);
  const [top, side] = [1.08 * height(least), 1.08 * Math.max(1, ...points.map(({ change }) => Math.abs(change)))];
  const [across, down] = [(change) => 50 + (50 * change) / side, (value) => 100 - (100 * value) / top];
  const [x, y] = [(change) => `${across(change)}%`, (value) => `${down(value)}%`];
  const nameOf = (point) => (point.mature ?? point.mirna).replace("hsa-", "");
  const labelled = [];
  const isClear = (point) => labelled.every((other) => Math.abs(down(height(point.p)) - down(height(other.p))) > 4.5);
  const newFirst = points.toSorted((a, b) => (b.status === "new") - (a.status === "new"));
  // A label points away from the crowded middle, unless it would leave the plot.
  const isLeftward = ({ change }) => (Math.abs(change) < side / 2 ? change < 0 : change > 0);
  for (const point of newFirst) {
    if (point.isSignificant && labelled.length < MOST_LABELS && isClear(point)) labelled.push(point);
  }
  const statuses = [...new Set(points.map(({ status }) => status))].sort();
  return [
    legend(statuses.map((status) => [`dot ${status}`, status])),
    el("div", { class: "volcano" },
      el("span", { class: "axis-y" }, "−log10 of the adjusted p"),
      svg("svg", { role: "img", "aria-label": "Volcano plot. The table below has the same values." },
        ticks(top).map((value) => [
          svg("line", { x1: 0, x2: "100%", y1: y(value), y2: y(value) }),
          svg("text", { x: -6, y: y(value), dy: 4, class: "end" }, value)]),
        [...new Set(ticks(side).flatMap((value) => [-value, value]))].map((value) =>
          svg("text", { x: x(value), y: "100%", dy: 17, class: "middle" }, String(value).replace("-", "−"))),
        svg("line", { x1: "50%", x2: "50%", y1: 0, y2: "100%" }),
        threshold && svg("line", { class: "threshold", x1: 0, x2: "100%", y1: y(height(threshold)), y2: y(height(threshold)) }),
        newFirst.toReversed().map((point) => svg("a", { href: pairUrl(point), tabindex: -1 },
          svg("circle", { cx: x(point.change), cy: y(height(point.p)), r: point.isSignificant ? 4.5 : 3, class: `${point.status} ${point.isSignificant ? "" : "faint"}` },
            svg("title", {}, `${nameOf(point)}: ${point.status}, ${signed(point.change)}, p ${figure(point.p)}`)))),
        labelled.map((point) => svg("text", {
          x: x(point.change), y: y(height(point.p)), dx: isLeftward(point) ? -8 : 8, dy: 4, class: `name ${point.status} ${isLeftward(point) ? "end" : ""}`,
        }, nameOf(point)))),
      el("span", { class: "axis-x" }, "log2 fold change, disease over control")),
    quiet("Faint points are not significant. Each point leads to the evidence on its miRNA.",
      all.length > points.length && ` Only the ${count(MOST_POINTS)} smallest p-values are drawn.`),
  ];
}

// The pair, with the known links that support it. A link has an `item` and a `value`.
export function network(pair, mirnas, diseases) {
  const size = 1 + Math.max(mirnas.length, diseases.length);
  const strongest = Math.max(...[...mirnas, ...diseases].map((row) => row.value));
  const y = (index) => `${(100 * (index + 0.5)) / size}%`;
  const edge = (from, to, attributes) => svg("line", { x1: 0, y1: y(from), x2: "100%", y2: y(to), ...attributes });
  const width = (row) => ({ "stroke-width": 1 + (4 * row.value) / strongest });
  const sides = { mirna: mirnas, disease: diseases };
  const names = (kind) => el("ul", { class: kind }, [{ item: pair[kind] }, ...sides[kind]].map(({ item }, index) =>
    el("li", { class: !index && "focus" }, el("span", {}, item))));
  return [
    el("div", { class: "network" }, names("mirna"),
      svg("svg", { "aria-hidden": "true" },
        mirnas.map((row, index) => edge(index + 1, 0, width(row))),
        diseases.map((row, index) => edge(0, index + 1, width(row))),
        edge(0, 0, { class: pair.status === "known" ? "asked" : "asked dashed" }),
        Object.entries(sides).map(([kind, rows]) => [pair, ...rows].map((_, index) =>
          svg("circle", { class: kind, cx: kind === "mirna" ? 0 : "100%", cy: y(index), r: index ? 6 : 9 })))),
      names("disease")),
    quiet("Solid lines are known links; thicker ones count for more."),
  ];
}
