// The page's header: the tabs and the search box.

import { renderCombobox, suggestWords } from "semmap/components/combobox.js";
import { formatEntryAddress } from "semmap/components/links.js";
import { formatAddress, navigate } from "semmap/core/address.js";
import { hasModifier, html, isTyping, setChildren } from "semmap/core/dom.js";
import { t } from "semmap/core/i18n.js";
import { isSnapshot, overview } from "semmap/core/store.js";

const tabs = html.nav({ "aria-label": t("Views") });

function openAddress(address) {
  input.value = "";
  input.blur();
  navigate(address);
}

const searchBox = renderCombobox(
  { "aria-label": t("Find a word"), placeholder: `${t("Find a word")}  ( / )` },
  suggestWords,
  ({ value }) => openAddress(formatEntryAddress(value)),
);
const input = searchBox.firstChild;

function submitSearch(event) {
  event.preventDefault();
  if (input.value.trim()) openAddress(formatAddress(["search", input.value.trim()]));
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || isTyping(event) || hasModifier(event)) return;
  event.preventDefault();
  input.focus();
});

export const header = html.header(
  html.button({ class: "skip", onclick: () => document.querySelector("article").focus() }, t("Skip to the entry")),
  html.strong("semmap"),
  tabs,
  html.form({ role: "search", onsubmit: submitSearch }, searchBox),
);

export function updateTabs(currentTab) {
  const names = {
    noun: overview.map.nouns.length > 0 && t("Noun map"),
    verb: overview.verbs.length > 0 && t("Verbs"),
    compare: !isSnapshot && t("Compare"),
    subcorpora: overview.subcorpora.length > 0 && t("Sub-corpora"),
    edits: !isSnapshot && t("Edits"),
    about: t("About"),
  };
  setChildren(
    tabs,
    Object.entries(names).map(
      ([tab, name]) => name && html.a({ href: `#${tab}`, "aria-current": tab === currentTab && "page" }, name),
    ),
  );
}
