// Edits of synonyms, antonyms, examples, modifiers and groups.

import { renderCombobox, suggestWords } from "semmap/components/combobox.js";
import { html } from "semmap/core/dom.js";
import { t } from "semmap/core/i18n.js";
import { applyEdits, getSenseReference } from "semmap/editing/changes.js";
import {
  createMenuOpener,
  openDialog,
  renderActions,
  renderField,
  renderIconButton,
  renderNameField,
  renderTextButton,
} from "semmap/editing/controls.js";
import { listMoveItems, openNewSenseDialog } from "semmap/editing/senses.js";

const suggestVerbs = async (text) => (await suggestWords(text)).filter(({ kind }) => kind === "verb");

/** Accept and reject buttons for the item `name`, and a menu of `menuItems`. */
function renderJudgement(name, acceptance, rejection, menuItems) {
  return renderActions(
    acceptance && renderIconButton("✓", t("Accept {word}", { word: name }), () => applyEdits(acceptance)),
    renderIconButton("✕", t("Reject {word}", { word: name }), () => applyEdits(rejection)),
    renderIconButton("▾", t("Move {word}", { word: name }), createMenuOpener(menuItems)),
  );
}

export function renderSynonymActions(entry, sense, synonym, relation) {
  const target = { word: entry.word, expression: synonym.word };
  const acceptance = { action: "accept_synonym", ...target, sense: getSenseReference(sense), relation };
  const [text, opposite] =
    relation === "synonym" ? [t("Make it an antonym"), "antonym"] : [t("Make it a synonym"), "synonym"];
  return renderJudgement(synonym.spelling, !synonym.label && acceptance, { action: "reject_synonym", ...target }, [
    ...listMoveItems(entry, sense, acceptance),
    [text, () => applyEdits({ ...acceptance, relation: opposite })],
  ]);
}

export function renderExampleActions(entry, sense, { text, source, accepted }) {
  const acceptance = { action: "accept_example", word: entry.word, text, source, sense: getSenseReference(sense) };
  return renderJudgement(
    t("the example"),
    !accepted && acceptance,
    { action: "reject_example", word: entry.word, text },
    [
      ...listMoveItems(entry, sense, acceptance),
      [t("Move to a new sense"), () => openNewSenseDialog(entry, { sentences: [text] })],
    ],
  );
}

export function renderAddSynonymButton({ word }, sense, relation) {
  const title = relation === "synonym" ? t("Add a synonym") : t("Add an antonym");
  return renderActions(
    renderTextButton(title, () =>
      openDialog(
        title,
        renderField(t("Word or phrase"), renderCombobox({ name: "expression", required: true }, suggestVerbs)),
        (form) => ({
          action: "accept_synonym",
          word,
          expression: form.get("expression"),
          sense: getSenseReference(sense),
          relation,
        }),
      ),
    ),
  );
}

export function renderAddExampleButton({ word }, sense) {
  return renderActions(
    renderTextButton(t("Add an example"), () =>
      openDialog(
        t("Add an example"),
        [
          renderField(t("Sentence"), html.input({ name: "text", lang: "ja", required: true, autocomplete: "off" })),
          renderField(t("Source"), html.input({ name: "source" })),
        ],
        (form) => ({
          action: "accept_example",
          word,
          text: form.get("text"),
          source: form.get("source"),
          sense: getSenseReference(sense),
        }),
      ),
    ),
  );
}

/** Only a modifier has a note. */
export function renderModifierActions({ word }, { word: modifier, phrase, relation, note }) {
  const isStruckOut = note === "struck out";
  const label = isStruckOut ? t("Restore {word}", { word: phrase }) : t("Strike out {word}", { word: phrase });
  return (
    note &&
    renderActions(
      renderIconButton(isStruckOut ? "↺" : "✕", label, () =>
        applyEdits({ action: "strike_out", word, relation, modifier, struck_out: !isStruckOut }),
      ),
    )
  );
}

export const renderNameGroupButton = (group) =>
  renderActions(
    renderTextButton(t("Rename"), () =>
      openDialog(t("Name the group"), renderNameField(group.name), (form) => ({
        action: "name_group",
        group: group.id,
        name: form.get("name"),
      })),
    ),
  );
