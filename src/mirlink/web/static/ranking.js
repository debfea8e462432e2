// The page of a disease, and the page of a miRNA.
import { armsCards } from "./arms.js";
import { el, heading } from "./dom.js";
import { inAddress, parameters } from "./memory.js";
import { api, download } from "./server.js";
import { shortlistCard } from "./shortlist.js";
import { dataTable } from "./table.js";
import { counted } from "./values.js";
import { about, columnsOf, notices, terms } from "./words.js";

export const rankingPage = (kind) => async () => {
  const other = kind === "disease" ? "mirna" : "disease";
  const [name, typed] = [parameters.get("name") ?? "", parameters.get("typed")];
  const query = { [kind]: name, typed };
  const { results: rows, notes, label, mature } = await api("page/ranking", query);
  const isMeasured = about.tissues.length > 0;
  const noun = other === "mirna" ? terms.columns.mirna.title : other;
  const nKnown = rows.filter((row) => row.status === "known").length;
  return [
    heading(terms.columns[kind].title, label, el("p", { class: "lead" }, `Known for ${counted(nKnown, noun)}.`)),
    notices(notes),
    isMeasured && await (kind === "disease" ? shortlistCard(name, notes) : armsCards(name, mature)),
    await dataTable({
      title: `Every ${noun}, by how likely it is to be reported`,
      rows, columns: columnsOf(kind), names: { kind: other, key: other }, statusKey: "status", status: "new", memory: inAddress,
      save: (format, places, tab) => download("page/ranking", { ...query, format }, { rows: places }, tab),
    }),
  ];
};
