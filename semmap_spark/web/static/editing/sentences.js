// Choosing concordance lines, to move them to a sense or to make them examples.

import { html } from "semmap/core/dom.js";
import { t } from "semmap/core/i18n.js";
import { applyEdits, getSenseReference, isEditable } from "semmap/editing/changes.js";
import { createMenuOpener, formatSense } from "semmap/editing/controls.js";
import { openNewSenseDialog } from "semmap/editing/senses.js";

/** Returns `renderCheckbox(line)` and the `toolbar` that acts on the checked lines; null if read-only. */
export function createSentenceSelection(entry) {
  if (!isEditable()) return null;
  const lines = new Set();
  const listTexts = () => [...new Set(lines.values().map((line) => line.text))];
  const listItems = (action) =>
    entry.senses.map((sense) => [
      formatSense(sense),
      () =>
        applyEdits(...listTexts().map((text) => ({ action, word: entry.word, text, sense: getSenseReference(sense) }))),
    ]);
  const status = html.span();
  const toolbar = html.div(
    { class: "toolbar selection", hidden: true },
    status,
    html.button(
      {
        onclick: createMenuOpener([
          ...listItems("move_sentence"),
          [t("A new sense"), () => openNewSenseDialog(entry, { sentences: listTexts() })],
        ]),
      },
      t("Move to a sense"),
    ),
    html.button({ onclick: createMenuOpener(listItems("accept_example")) }, t("Use as examples")),
  );

  const renderCheckbox = (line) =>
    html.input({
      type: "checkbox",
      "aria-label": line.text,
      onchange({ target }) {
        if (target.checked) lines.add(line);
        else lines.delete(line);
        status.textContent = t("{count} selected", { count: lines.size });
        toolbar.hidden = lines.size === 0;
      },
    });
  return { renderCheckbox, toolbar };
}
