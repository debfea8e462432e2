// A chosen file, read once and kept in this tab, so that it outlives a reload or a change on disk.
import { button, el, put, quiet } from "./dom.js";
import { failure, terms } from "./words.js";

// Storage holds text, and one character for each byte takes the least of it.
function asText(bytes) {
  const parts = [];
  for (let start = 0; start < bytes.length; start += 8192) parts.push(String.fromCharCode(...bytes.subarray(start, start + 8192)));
  return parts.join("");
}

export function fileChooser(id, memory, onChange) {
  const [name, content] = [memory.get(`${id}.name`), memory.get(`${id}.content`)];
  const input = el("input", { id, type: "file", onchange: read });
  const state = el("div");
  const chooser = { node: el("div", { class: "chooser" }, input, state), file: null, ready: null, clear: () => keep(null) };

  function show(file, ...more) {
    chooser.file = file;
    put(state,
      file && el("p", { class: "chosen" }, el("span", {}, file.name),
        button("Remove", () => { keep(null); onChange(); }, { "aria-label": `Remove ${file.name}` })),
      more);
  }

  function keep(file, bytes, problem) {
    memory.set(`${id}.name`, file?.name);
    const isKept = memory.set(`${id}.content`, file && asText(bytes));
    show(file, problem, file && !isKept && quiet("The browser has no room to keep this file, so a reload will lose it."));
  }

  function read() {
    const [chosen] = input.files;
    if (!chosen) return;
    const reading = chosen.size > terms.upload.bytes ? Promise.reject(new Error(terms.upload.refusal)) : chosen.arrayBuffer();
    chooser.ready = reading
      .then((buffer) => keep(new File([buffer], chosen.name), new Uint8Array(buffer)), (error) => keep(null, null, failure(error)))
      .then(() => {
        input.value = "";  // or choosing the same file again would go unnoticed
        onChange();
      });
  }

  if (name != null && content != null) show(new File([Uint8Array.from(content, (letter) => letter.charCodeAt(0))], name));
  return chooser;
}
