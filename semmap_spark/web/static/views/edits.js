// The history of edits, each of which can be undone. The records are those of review/log.py.

import { renderMuted, renderTable, renderTag } from "semmap/components/layout.js";
import { renderWordLink } from "semmap/components/links.js";
import { html } from "semmap/core/dom.js";
import { formatTime, t } from "semmap/core/i18n.js";
import { overview, source } from "semmap/core/store.js";
import { isEditable, undoVersion } from "semmap/editing/changes.js";

const MAX_LISTED_CORRECTIONS = 6; // of one version; a saved sheet can have thousands
const NAMING_ACTIONS = ["name sense", "name group"]; // their values are a user's text

/** A sense is stored as its id and its first words. An added one has no words, but a name in `names`. */
const formatStoredSense = (text, names) =>
  text.replace(
    /^(s[0-9a-f]{10})\b ?(.*)/,
    (_, id, words) => `〔${names.get(id) || words.split(" ").slice(0, 2).join("・") || id}〕`,
  );

export const renderEditNotices = ({ notices = [] }) =>
  notices.map(({ topic, detail }) => html.p({ class: "note" }, html.b(t(topic)), " ", detail));

function formatValue(action, value, names) {
  if (action === "example") return value === "no" ? "✕" : "✓";
  if (NAMING_ACTIONS.includes(action)) return value;
  return t(formatStoredSense(value, names));
}

function renderCorrection({ action, word, target, value }, isEnded, names) {
  return html.div(
    { class: isEnded && "undone", lang: "ja" },
    action !== "name group" && renderWordLink(word),
    " ",
    renderTag(action),
    " ",
    formatStoredSense(target, names),
    action !== "add sense" && [" → ", formatValue(action, value, names)],
  );
}

function renderVersion({ number, time, sheet, added, ended, reverts, is_undone: isUndone }, names) {
  const corrections = [...added.map((item) => [item, isUndone]), ...ended.map((item) => [item, true])];
  const hiddenCount = corrections.length - MAX_LISTED_CORRECTIONS;
  return [
    [number, " ", renderMuted(time && formatTime(time))],
    reverts
      ? renderMuted(t("Undoes edit {number}", { number: reverts }))
      : [
          corrections.slice(0, MAX_LISTED_CORRECTIONS).map((pair) => renderCorrection(...pair, names)),
          renderMuted(hiddenCount > 0 && `+${hiddenCount} `, sheet),
        ],
    isEditable() && !isUndone && html.button({ onclick: () => undoVersion(number) }, reverts ? t("Redo") : t("Undo")),
  ];
}

export async function showEdits([word]) {
  const versions = await source.request("versions", { word });
  const additions = versions.flatMap(({ added }) => added).filter(({ action }) => action === "add sense");
  const names = new Map(additions.map(({ target, value }) => [target, value]));
  return {
    tab: "edits",
    content: html.div(
      { class: "prose" },
      html.h1({ class: "title" }, t("Edits"), word && [": ", renderWordLink(word)]),
      !overview.is_writable && html.p({ class: "note" }, t("These results are read-only.")),
      versions.length > 0
        ? renderTable(
            "ttn",
            [t("Time"), t("Change"), ""],
            versions.map((version) => renderVersion(version, names)),
          )
        : html.p(t("There are no edits yet. Make them in an entry.")),
    ),
  };
}
