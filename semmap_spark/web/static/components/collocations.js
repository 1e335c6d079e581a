// An entry's collocations, family by family.

import { renderExample } from "semmap/components/examples.js";
import { renderBar, renderSection, renderTag } from "semmap/components/layout.js";
import { renderPairCountLink, renderWordLink } from "semmap/components/links.js";
import { changeParameters } from "semmap/core/address.js";
import { html } from "semmap/core/dom.js";
import { capitalize, formatNumber, t } from "semmap/core/i18n.js";
import { isSnapshot, overview, source } from "semmap/core/store.js";
import { renderModifierActions } from "semmap/editing/words.js";

const MAX_LOG_DICE = 14;
const DEFAULT_LIMIT = 10;
const LARGE_LIMIT = 100;

export const getLimit = (parameters) => Number(parameters.limit) || DEFAULT_LIMIT;

/** Returns a function that gives a pair's example. Those that are not stored are fetched together, on first use. */
function createExampleLoader({ word }, parameters) {
  let request;
  return async (family, pair) => {
    if (pair.example) return pair.example;
    request ??= source.request("entry", {
      word,
      subcorpus: parameters.subcorpus,
      limit: getLimit(parameters),
      complete: true,
    });
    return (await request).collocations[family].find(
      (other) => other.word === pair.word && other.relation === pair.relation,
    )?.example;
  };
}

function renderExampleToggle(loadExample) {
  async function onclick({ currentTarget: button }) {
    const row = button.closest(".pair");
    button.ariaExpanded = button.ariaExpanded === "false";
    const example = await loadExample();
    row.querySelector("blockquote")?.remove();
    if (button.ariaExpanded === "true") row.append(example ? renderExample(example) : html.blockquote(t("None")));
  }
  return html.button({
    class: "icon toggle",
    "aria-expanded": "false",
    "aria-label": t("Example"),
    title: t("Example"),
    onclick,
  });
}

function renderPair(entry, pair, filters, loadExample) {
  const hasExample = pair.example || (overview.has_concordance && !entry.is_rare);
  return html.div(
    { class: "pair", "data-note": pair.note },
    hasExample ? renderExampleToggle(() => loadExample(filters.family, pair)) : html.span(),
    html.span(
      renderWordLink(pair.word, pair.phrase),
      " ",
      pair.note ? renderTag(pair.note) : null,
      renderModifierActions(entry, pair),
    ),
    html.span({ class: "number" }, renderPairCountLink(pair.count, entry, pair, filters)),
    html.span({ class: "number score" }, formatNumber(pair.log_dice, 1), renderBar(pair.log_dice / MAX_LOG_DICE)),
  );
}

export function renderCollocations(entry, parameters) {
  const families = Object.entries(entry.collocations);
  const loadExample = createExampleLoader(entry, parameters);
  const hasMore =
    !isSnapshot &&
    getLimit(parameters) < LARGE_LIMIT &&
    families.some(([, pairs]) => pairs.length >= getLimit(parameters));
  const renderFamily = ([family, pairs]) =>
    html.div(
      { class: "family" },
      html.div(
        { class: "pair head" },
        html.h3(capitalize(t(family))),
        html.span({ class: "number" }, t("Count")),
        html.span({ class: "number" }, "logDice"),
      ),
      pairs.map((pair) => renderPair(entry, pair, { family, subcorpus: parameters.subcorpus }, loadExample)),
    );
  return (
    families.length > 0 &&
    renderSection(
      [
        t("Collocations"),
        hasMore &&
          html.a(
            { class: "control", "data-keeps-scroll": true, href: changeParameters({ limit: LARGE_LIMIT }) },
            t("Show more"),
          ),
      ],
      html.div({ class: "columns" }, families.map(renderFamily)),
    )
  );
}
