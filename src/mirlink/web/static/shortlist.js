// The card of a disease's page that says which miRNAs to assay.
import { el, put } from "./dom.js";
import { inAddress } from "./memory.js";
import { api, download, newestOnly } from "./server.js";
import { downloads, plainTable, used } from "./table.js";
import { columnsOf, control, credit, failure, glossary, notices, putControls, terms } from "./words.js";

const OPTIONS = ["tissue", "top", "controls", "include_known"];

export async function shortlistCard(disease, pageNotes) {
  const [controls, output] = [el("div", { class: "controls" }), el("div", { "aria-live": "polite" })];
  const newest = newestOnly();

  function drawControls(tissue) {
    putControls(controls, OPTIONS.map((name) => {
      const usual = terms.options[name].default;
      const value = name === "tissue" ? tissue : inAddress.get(name) ?? usual;
      return control(name, typeof usual === "boolean" ? String(value) === "true" : value, (_, chosen) => {
        inAddress.set(name, chosen);
        ask();
      });
    }));
  }

  function ask() {
    const query = { disease, ...Object.fromEntries(OPTIONS.map((name) => [name, inAddress.get(name)])) };
    output.inert = true;
    const show = (tissue, ...content) => {
      drawControls(tissue);
      put(output, content);
      output.inert = false;
    };
    return newest(api("shortlist", query), ({ results, notes, provenance }) => {
      const columns = used(columnsOf("shortlist"), results);
      credit(provenance);
      show(provenance.tissue,
        results.length > 0 && [
          plainTable("Shortlist", columns, results),
          el("div", { class: "tools" }, downloads(["csv", "xlsx", "fasta"], (format) => download("shortlist", { ...query, format })).node)],
        notices(notes, pageNotes), results.length > 0 && glossary(columns));
    }, (error) => show(null, failure(error)));
  }

  await ask();
  return el("section", { class: "card table", id: "shortlist" }, el("h2", {}, "Shortlist: which miRNAs to assay"), controls, output);
}
