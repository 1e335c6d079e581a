// Addresses such as #verb/打ち込む?v2=込む, and the view state that each history entry keeps.

const decodePart = (part) => new URLSearchParams(`=${part.replace(/[&+]/g, encodeURIComponent)}`).get("");

export const formatQuery = (parameters) =>
  new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();

export function formatAddress(path, parameters = {}) {
  const query = formatQuery(parameters);
  return `#${path.filter(Boolean).map(encodeURIComponent).join("/")}${query && "?"}${query}`;
}

/** Returns the `path` (the view's name, then its words) and the `parameters` of the location. */
export function readAddress() {
  const [path, ...query] = location.hash.slice(1).split("?");
  return {
    path: path.split("/").map(decodePart),
    parameters: Object.fromEntries(new URLSearchParams(query.join("?"))),
  };
}

/** Returns the current address with some parameters changed. An empty value removes one. */
export function changeParameters(changes) {
  const { path, parameters } = readAddress();
  return formatAddress(path, { ...parameters, ...changes });
}

export const navigate = (address) => (location.hash = address);
export const replaceAddress = (address) => history.replaceState(history.state, "", address);

/** Scroll positions and the map's zoom, which Back and a reload restore. */
export const readViewState = () => history.state ?? {};
export const saveViewState = (changes) => history.replaceState({ ...history.state, ...changes }, "");
