// Requests to the server.
import { el } from "./dom.js";

export const url = (path, query = {}) =>
  `${path}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value != null && value !== ""))}`;

// With a `form` it is a POST.
async function request(path, query, form) {
  const body = new FormData();
  for (const [name, value] of Object.entries(form ?? {})) if (value != null) body.set(name, value);
  const response = await fetch(url(`/api/${path}`, query), form && { method: "POST", body }).catch(() => {
    throw new Error("The server does not answer. Is mirlink still running?");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.error ?? `The server failed (${response.status}).`);
}

export const api = async (path, query, form) => (await request(path, query, form)).json();

// The server names the file. `ending` is added to that name.
export async function download(path, query, form, ending) {
  const response = await request(path, query, form);
  const [, stem, extension] = response.headers.get("Content-Disposition").match(/"(.*)\.(\w+)"/);
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download: `${[stem, ending].filter(Boolean).join("-")}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// Gives a function that hands on a promise's value or error, unless it has been called again since.
export function newestOnly() {
  let newest = 0;
  return async (promise, onValue, onError) => {
    const own = ++newest;
    try {
      const value = await promise;
      if (own === newest) await onValue?.(value);
    } catch (error) {
      if (own === newest) onError(error);
    }
  };
}
