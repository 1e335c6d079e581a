// The pane that lists the target verbs. Its filters are parameters of the address.

import { renderCombobox } from "semmap/components/combobox.js";
import { renderMuted } from "semmap/components/layout.js";
import { changeParameters, formatAddress, navigate, readAddress, replaceAddress } from "semmap/core/address.js";
import { addRovingFocus, html, setChildren } from "semmap/core/dom.js";
import { formatNumber, t } from "semmap/core/i18n.js";
import { overview } from "semmap/core/store.js";
import { cleanText, toHiragana } from "semmap/core/text.js";

const CHUNK_SIZE = 40; // links, which the browser lays out only when they come into view
const ROW_HEIGHT = 30;
const list = html.div({ class: "verbs", lang: "ja", style: { "--row-height": `${ROW_HEIGHT}px` } });
const status = html.span({ class: "muted", role: "status" });
let selectedWord, listedRun, listedQuery;

function createMatcher(text) {
  const key = toHiragana(cleanText(text));
  return ({ word, spelling, reading }) => [word, spelling, reading].some((form) => toHiragana(form).includes(key));
}

/** A menu of the first or second verbs, the most productive first. */
function renderPartMenu(part, label) {
  const listOptions = (text) =>
    [
      ...Map.groupBy(
        overview.verbs.filter((verb) => verb[part]),
        (verb) => verb[part],
      ),
    ]
      .map(([word, verbs]) => ({ ...overview.partsByWord.get(word), count: verbs.length }))
      .filter(createMatcher(text))
      .map((row) => ({ ...row, isExact: text !== "" && [row.word, row.spelling, row.reading].includes(text) }))
      .sort((a, b) => b.isExact - a.isExact || b.count - a.count)
      .map(({ word, spelling, count }) => ({ word, value: spelling, text: spelling, note: formatNumber(count) }));
  const choosePart = (option) => navigate(changeParameters({ [part]: option?.word }));
  const oninput = ({ target }) => target.value || choosePart();
  const menu = renderCombobox(
    { name: part, "aria-label": label, placeholder: label, oninput },
    listOptions,
    choosePart,
  );
  return html.form(
    {
      onsubmit(event) {
        event.preventDefault();
        if (menu.firstChild.value) choosePart(listOptions(menu.firstChild.value)[0]);
      },
    },
    menu,
  );
}

function changeFilter({ target }) {
  replaceAddress(changeParameters({ [target.name]: target.value }));
  updateList();
}

const element = html.aside(
  { class: "verb-list", "aria-label": t("Verbs") },
  html.input({
    type: "search",
    name: "filter",
    lang: "ja",
    "aria-label": t("Filter the verbs"),
    placeholder: t("Filter the verbs"),
    oninput: changeFilter,
  }),
  html.div({ class: "row" }, renderPartMenu("v1", t("First verb")), renderPartMenu("v2", t("Second verb"))),
  html.div(
    { class: "row" },
    status,
    html.select(
      { name: "order", "aria-label": t("Order"), onchange: changeFilter },
      html.option({ value: "" }, t("By reading")),
      html.option({ value: "count" }, t("By frequency")),
    ),
  ),
  list,
);

/** Rebuilds the list if its parameters changed, and returns whether its filters did. */
function updateList() {
  const { filter = "", v1 = "", v2 = "", order = "", subcorpus } = readAddress().parameters;
  const parameters = { filter, v1, v2, order, subcorpus };
  const isChanged = listedQuery !== (listedQuery = JSON.stringify(parameters));
  if (isChanged || listedRun !== overview.record.run) {
    listedRun = overview.record.run;
    const verbs = overview.verbs
      .filter(createMatcher(filter))
      .filter((verb) => (!v1 || verb.v1 === v1) && (!v2 || verb.v2 === v2));
    if (order) verbs.sort((a, b) => b.occurrence_count - a.occurrence_count);
    status.textContent = t("{count} of {total} verbs", { count: verbs.length, total: overview.verbs.length });
    const links = verbs.map(({ word, spelling, reading, occurrence_count: count }) =>
      html.a(
        { href: formatAddress(["verb", word], parameters), "data-word": word },
        spelling,
        renderMuted(reading),
        renderMuted(formatNumber(count)),
      ),
    );
    const chunks = Map.groupBy(links, (_, index) => Math.floor(index / CHUNK_SIZE));
    setChildren(
      list,
      [...chunks.values()].map((chunk) => html.div({ style: { height: `${chunk.length * ROW_HEIGHT}px` } }, chunk)),
    );
  }
  for (const link of list.querySelectorAll("a")) link.ariaCurrent = link.dataset.word === selectedWord || null;
  addRovingFocus(list);
  if (isChanged) list.scrollTop = 0;
  return isChanged && Boolean(filter || v1 || v2);
}

export const verbList = {
  element,
  select: (word) => (selectedWord = word),
  getState: () => ({ listScroll: list.scrollTop }),
  update({ listScroll }) {
    const { parameters } = readAddress();
    for (const control of element.querySelectorAll("[name]")) {
      const value = parameters[control.name] ?? "";
      control.value = control.role ? (overview.partsByWord.get(value)?.spelling ?? value) : value;
    }
    const isNewlyFiltered = updateList();
    const offset = [...list.querySelectorAll("a")].findIndex((link) => link.ariaCurrent) * ROW_HEIGHT;
    const isOutOfView = offset >= 0 && (offset < list.scrollTop || offset > list.scrollTop + list.clientHeight);
    if (listScroll !== undefined) list.scrollTop = listScroll;
    else if (isOutOfView && !isNewlyFiltered) list.scrollTop = offset - list.clientHeight / 2;
  },
};
