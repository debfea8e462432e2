// The cards of a miRNA's page: its mature arms, and where they are expressed.
import { barRow, growing } from "./charts.js";
import { badge, button, card, el, put, quiet } from "./dom.js";
import { inAddress } from "./memory.js";
import { api } from "./server.js";
import { drawn, level } from "./values.js";
import { columnsOf, credit, failure, glossary } from "./words.js";

const FULL_BAR = 1e6;
const FIRST_TISSUES = 10;

// `named` is the arm that the user asked for, if any.
export async function armsCards(mirna, named) {
  const found = await api("arms", { mirna }).catch((error) => error);
  if (found instanceof Error) return failure(found);
  const arms = found.results;
  if (!arms.length) return null;
  credit(found.provenance);
  const [first, ...columns] = columnsOf("arms");
  return el("div", { class: "columns" },
    card("Mature arms",
      arms.map((arm) => el("div", { class: "arm" },
        el("h3", {}, arm[first.key], " ", arms.length > 1 && (arm.is_main ? badge("main") : arm.is_minor && badge("minor"))),
        el("dl", {}, columns.filter(({ key }) => arm[key] != null).map((column) =>
          [el("dt", {}, column.title), el("dd", { class: `as-${column.form}` }, drawn(column, arm[column.key]))])))),
      glossary([first, ...columns], { open: true })),
    card("Level in healthy tissues", levels(arms, named)));
}

function levels(arms, named) {
  const chart = el("div");
  const tabs = arms.map((arm) => button(arm.name, () => { inAddress.set("arm", arm.name); draw(); }));
  function draw() {
    const arm = arms.find(({ name }) => name === (inAddress.get("arm") ?? named)) ?? arms[0];
    tabs.forEach((tab, index) => tab.setAttribute("aria-pressed", arms[index] === arm));
    const tissues = Object.entries(arm.levels).sort((a, b) => b[1] - a[1]);
    const row = ([label, rpm]) => barRow({ label, bars: [{ share: Math.log1p(rpm) / Math.log1p(FULL_BAR), text: level(rpm) }] });
    put(chart, tissues[0][1] > 0
      ? growing(el("ul", { class: "bars" }), tissues, row, FIRST_TISSUES, inAddress, "tissues")
      : el("p", {}, "The atlases have next to no reads of it in any tissue."));
  }
  draw();
  return [
    quiet("Median reads per million (RPM), on a log scale. Under 1 RPM, an assay is likely to fail."),
    arms.length > 1 && el("div", { class: "tabs", role: "group", "aria-label": "Arm" }, tabs), chart];
}
