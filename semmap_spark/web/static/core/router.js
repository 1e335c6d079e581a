// Showing the view that the address names, with its scroll position and focus.
//
// A view is a function of (words, parameters) that resolves to { content, tab, pane, redirect }.
// A pane stands beside the content, and has an `element`, `update()` and `getState()`.

import { updateTabs } from "semmap/components/header.js";
import { readAddress, readViewState, replaceAddress, saveViewState } from "semmap/core/address.js";
import { hasModifier, html, setChildren } from "semmap/core/dom.js";
import { t } from "semmap/core/i18n.js";
import { loadOverview } from "semmap/core/store.js";

const SAVE_DELAY_MS = 150; // browsers limit the rate of history updates
const article = html.article({ tabindex: -1 });
export const main = html.main(article);
const listButtons = () => [...article.querySelectorAll("button")];
let renderCount = 0;
let views, pane, saveTimer, buttonIndex;

function saveState() {
  clearTimeout(saveTimer);
  if (!main.ariaBusy) saveViewState({ scrollY, ...pane?.getState() });
}

export function scheduleSave() {
  clearTimeout(saveTimer);
  saveTimer = setTimeout(saveState, SAVE_DELAY_MS);
}

async function resolveView() {
  const {
    path: [name, ...words],
    parameters,
  } = readAddress();
  try {
    return await views[Object.hasOwn(views, name) ? name : ""](words, parameters);
  } catch (error) {
    return { tab: name, content: [html.h1(t("This cannot be shown")), html.p({ role: "alert" }, error.message)] };
  }
}

/** With `keepsDetails`, the open `details` elements stay open. */
async function renderRoute({ keepsDetails } = {}) {
  const renderNumber = (renderCount += 1);
  main.ariaBusy = true;
  const view = await resolveView();
  if (renderNumber !== renderCount) return;
  if (view.redirect) {
    replaceAddress(view.redirect);
    return renderRoute();
  }
  const [focused, state] = [document.activeElement, readViewState()];
  if (view.pane !== pane) {
    pane?.element.remove();
    pane = view.pane;
    main.prepend(...(pane ? [pane.element] : []));
  }
  const openStates = keepsDetails ? [...article.querySelectorAll("details")].map((details) => details.open) : [];
  setChildren(article, view.content);
  article.querySelectorAll("details").forEach((details, index) => (details.open = Boolean(openStates[index])));
  updateTabs(view.tab);
  pane?.update(state);
  document.title = `${article.querySelector("h1")?.textContent} · semmap`;
  restorePosition(state, focused, view.showsPane);
  main.ariaBusy = null;
  scheduleSave();
}

/** A new page starts at its heading, even where a narrow window has the pane above it. */
function restorePosition(state, focused, showsPane) {
  if (state.scrollY !== undefined) scrollTo(0, state.scrollY);
  else if (showsPane || !pane) scrollTo(0, 0);
  else article.scrollIntoView();
  if (focused.closest("input, .map, .verb-list") && focused.isConnected) return;
  const target =
    document.getElementById(focused.id) ?? article.querySelector("[autofocus]") ?? (showsPane && pane.focusTarget);
  (target || article).focus({ preventScroll: true, focusVisible: false });
}

/** Focuses the button that has taken the position of the one used last. */
export const restoreButtonFocus = () => listButtons()[buttonIndex]?.focus({ preventScroll: true });

/** Reads the results again, and keeps the scroll position and the focus. */
export async function refreshPage() {
  saveState();
  await loadOverview();
  const hadButtonFocus = listButtons().includes(document.activeElement);
  await renderRoute({ keepsDetails: true });
  if (hadButtonFocus) restoreButtonFocus();
}

/** A link that only lengthens the page keeps the scroll position. */
function followInPlace(event) {
  const link = event.target.closest("a[data-keeps-scroll]");
  if (!link || hasModifier(event)) return;
  event.preventDefault();
  replaceAddress(link.hash);
  renderRoute();
}

export function startRouter(viewsByName) {
  views = viewsByName;
  history.scrollRestoration = "manual";
  addEventListener("hashchange", () => renderRoute());
  addEventListener("popstate", () => clearTimeout(saveTimer));
  addEventListener("scroll", scheduleSave, { capture: true });
  for (const type of ["click", "change", "submit", "beforeunload"])
    addEventListener(type, saveState, { capture: true });
  addEventListener("click", followInPlace);
  article.addEventListener("click", ({ target }) => (buttonIndex = listButtons().indexOf(target)));
  renderRoute();
}
