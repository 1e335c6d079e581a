// The collocations that two words or two sub-corpora share, and those that only one has.

import { renderMuted, renderSection, renderTable } from "semmap/components/layout.js";
import { renderCountLink, renderWordLink } from "semmap/components/links.js";
import { changeParameters } from "semmap/core/address.js";
import { html } from "semmap/core/dom.js";
import { formatNumber, t } from "semmap/core/i18n.js";

const LARGE_LIMIT = 100;

/** `sides` are two of { name, word, subcorpus }. */
export function renderContrasts(comparison, sides, parameters) {
  const renderScore = ({ counts, log_dice: dice, word: collocate, relation, family }, side) => [
    renderCountLink(counts[side], sides[side].word, { collocate, relation, family, subcorpus: sides[side].subcorpus }),
    " ",
    renderMuted(`(${formatNumber(dice[side], 1)})`),
  ];
  const renderList = (title, contrasts, indices) =>
    renderSection(
      title,
      contrasts.length === 0
        ? renderMuted(t("None"))
        : renderTable(
            "tnn",
            ["", ...indices.map((side) => sides[side].name)],
            contrasts.map((contrast) => [
              [renderWordLink(contrast.word, contrast.phrase), " ", renderMuted(t(contrast.family))],
              ...indices.map((side) => renderScore(contrast, side)),
            ]),
          ),
    );
  return [
    html.div(
      { class: "columns contrasts" },
      renderList(t("Only with {name}", sides[0]), comparison.first_only, [0]),
      renderList(t("Shared"), comparison.shared, [0, 1]),
      renderList(t("Only with {name}", sides[1]), comparison.second_only, [1]),
    ),
    html.p(
      { class: "muted" },
      t(
        "Each cell is a count, with its logDice in brackets. “Only” means that the other pair is not in the concordance.",
      ),
      " ",
      !parameters.limit &&
        html.a(
          { class: "control", "data-keeps-scroll": true, href: changeParameters({ limit: LARGE_LIMIT }) },
          t("Show more"),
        ),
    ),
  ];
}
