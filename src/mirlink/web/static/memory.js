// What a page remembers: its settings, in the address or in this tab, and the scroll position.

export const parameters = new URLSearchParams(location.search);

// In the address, so that the view can be shared.
export const inAddress = {
  get: (name) => parameters.get(name),
  set(name, value) {
    if (value == null) parameters.delete(name);
    else parameters.set(name, value);
    history.replaceState(null, "", `?${parameters}`);
  },
};

// Until the tab is closed. `set` says whether the browser had room.
export const inTab = (prefix) => ({
  get: (name) => attempt(() => sessionStorage.getItem(`${prefix}.${name}`)),
  set: (name, value) => attempt(() => {
    sessionStorage.removeItem(`${prefix}.${name}`);
    if (value != null) sessionStorage.setItem(`${prefix}.${name}`, value);
    return true;
  }),
  clear: () => attempt(() => Object.keys(sessionStorage).filter((key) => key.startsWith(`${prefix}.`))
    .forEach((key) => sessionStorage.removeItem(key))),
});

function attempt(action) {
  try {
    return action();
  } catch {
    return null;  // storage is full, or switched off
  }
}

// The browser would restore the position before the page has its rows.
history.scrollRestoration = "manual";

export function restoreScroll() {
  const positions = inTab("scroll");
  const isReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  const restore = () => scrollTo(0, Number(positions.get(location.href)));
  if (isReturn) restore();
  addEventListener("pageshow", (event) => event.persisted && restore());
  addEventListener("pagehide", () => positions.set(location.href, scrollY));
}
