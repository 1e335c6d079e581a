// Naming, labelling, merging, adding and splitting senses.

import { html } from "semmap/core/dom.js";
import { t } from "semmap/core/i18n.js";
import { applyEdits, getSenseReference } from "semmap/editing/changes.js";
import {
  createMenuOpener,
  formatSense,
  listOtherSenses,
  openDialog,
  renderActions,
  renderIconButton,
  renderNameField,
  renderTextButton,
} from "semmap/editing/controls.js";

const LABELS = ["known sense", "new sense", "unsuitable"];

/** Asks for a name. `members` are the `arguments` and `sentences` that move to the new sense. */
export const openNewSenseDialog = ({ word }, members = {}) =>
  openDialog(t("Add a sense"), renderNameField(), (form) => ({
    action: "add_sense",
    word,
    name: form.get("name"),
    ...members,
  }));

function openSplitDialog({ word }, sense) {
  const renderChoices = (legend, name, texts) =>
    texts.length > 0 &&
    html.fieldset(
      { class: name, lang: "ja" },
      html.legend(legend),
      texts.map((text, value) => html.label(html.input({ type: "checkbox", name, value }), text)),
    );
  openDialog(
    t("Split sense {sense}", { sense: formatSense(sense) }),
    [
      renderNameField(),
      renderChoices(
        t("Arguments that move to the new sense"),
        "arguments",
        sense.arguments.map((pair) => pair.phrase),
      ),
      renderChoices(
        t("Sentences that move to the new sense"),
        "sentences",
        sense.examples.map((example) => example.text),
      ),
    ],
    (form) => ({
      action: "add_sense",
      word,
      name: form.get("name"),
      arguments: form
        .getAll("arguments")
        .map((index) => [sense.arguments[index].relation, sense.arguments[index].word]),
      sentences: form.getAll("sentences").map((index) => sense.examples[index].text),
    }),
  );
}

export const renderAddSenseButton = (entry) =>
  renderActions(renderTextButton(t("Add a sense"), () => openNewSenseDialog(entry)));

export function renderSenseActions(entry, sense) {
  const target = { word: entry.word, sense: getSenseReference(sense) };
  const openNameDialog = () =>
    openDialog(t("Name sense {sense}", { sense: formatSense(sense) }), renderNameField(sense.name), (form) => ({
      action: "name_sense",
      ...target,
      name: form.get("name"),
    }));
  const merges = listOtherSenses(entry, sense).map((other) => [
    t("Merge into {sense}", { sense: formatSense(other) }),
    () => applyEdits({ action: "merge_senses", ...target, into: getSenseReference(other) }),
  ]);
  const labels = [...LABELS, ""]
    .filter((label) => label !== (sense.label ?? ""))
    .map((label) => [label ? t(label) : t("No label"), () => applyEdits({ action: "label_sense", ...target, label })]);
  return renderActions(
    renderTextButton(t("Rename"), openNameDialog),
    merges.length > 0 && renderTextButton(t("Merge"), createMenuOpener(merges)),
    sense.arguments.length + sense.examples.length > 0 &&
      renderTextButton(t("Split"), () => openSplitDialog(entry, sense)),
    renderTextButton(t("Label"), createMenuOpener(labels)),
  );
}

/** Returns menu items that apply `edit` with each of the other senses. */
export const listMoveItems = (entry, sense, edit) =>
  listOtherSenses(entry, sense).map((other) => [
    t("Move to {sense}", { sense: formatSense(other) }),
    () => applyEdits({ ...edit, sense: getSenseReference(other) }),
  ]);

export function renderArgumentActions(entry, sense, { relation, word, phrase }) {
  return renderActions(
    renderIconButton(
      "▾",
      t("Move {word}", { word: phrase }),
      createMenuOpener([
        ...listMoveItems(entry, sense, { action: "move_argument", word: entry.word, relation, argument: word }),
        [t("Move to a new sense"), () => openNewSenseDialog(entry, { arguments: [[relation, word]] })],
      ]),
    ),
  );
}
