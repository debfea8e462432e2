// The API's page, from its schema: each request with an example to copy, and the limits.
import { card, copyButton, el, heading } from "./dom.js";
import { api, url } from "./server.js";
import { about, terms } from "./words.js";

export async function docsPage() {
  const { paths, components } = await api("openapi.json");
  const operations = Object.entries(paths).flatMap(([path, methods]) => Object.entries(methods).map(([method, operation]) => {
    const [body] = Object.values(operation.requestBody?.content ?? {});
    const form = components.schemas[body?.schema.$ref.split("/").pop()];
    const fields = [
      ...Object.entries(form?.properties ?? {}).map(([name, schema]) => ({ name, schema, required: form.required.includes(name), in: "form" })),
      ...operation.parameters ?? []];
    const command = el("code", {}, example(path, fields));
    return card(el("code", {}, `${method.toUpperCase()} ${path}`), el("p", {}, operation.description),
      el("div", { class: "example" }, command, copyButton(command)),
      fields.length > 0 && el("details", { class: "glossary" },
        el("summary", {}, "Parameters"), el("ul", { class: "rows" }, fields.map(described))));
  }));
  return [
    heading("API", "The JSON API", el("p", { class: "lead" },
      "Tables come as ", el("code", {}, "{results, notes, provenance}"), ", refusals as ", el("code", {}, "{error}"),
      ". The same in ", el("a", { href: "/api/openapi.json" }, "OpenAPI"), ".")),
    el("div", { class: "columns ragged" }, operations,
      card("Limits", el("ul", { class: "rows" }, Object.entries(terms.limits).map(([what, limit]) =>
        el("li", {}, el("span", {}, what), el("span", { class: "number" }, limit)))))),
  ];
}

function example(path, fields) {
  const [disease, mirna] = [about.examples.disease[0], about.examples.mirna[0]];
  const values = { disease, mirna, q: disease.slice(0, 4), file: "@list.csv" };
  const chosen = fields.filter(({ name, required }) => required || name === "disease");
  const within = (place) => chosen.filter((one) => one.in === place).map(({ name }) => [name, values[name]]);
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  return ["curl", ...within("form").map(([name, value]) => `-F ${quoted(`${name}=${value}`)}`),
    quoted(location.origin + url(path, Object.fromEntries(within("query"))).replace(/\?$/, ""))].join(" ");
}

const described = ({ name, schema, required, in: place }) => el("li", {}, el("span", {},
  el("code", {}, name), " ", terms.options[name]?.help, " ",
  el("small", {}, [place, required && "required", (schema.enum ?? schema.anyOf?.[0].enum)?.join(" | "),
    (schema.default ?? "") !== "" && `default ${schema.default}`].filter(Boolean).join(" · "))));
