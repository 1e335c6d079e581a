// The entry of a noun, or of any other word that is no verb.

import { renderFrequencies } from "semmap/components/charts.js";
import { renderCollocations } from "semmap/components/collocations.js";
import { listDistinctExamples, renderExample } from "semmap/components/examples.js";
import { renderHeading } from "semmap/components/heading.js";
import { renderMuted, renderSection, renderTable, renderTag, renderWordList } from "semmap/components/layout.js";
import { renderWordLink } from "semmap/components/links.js";
import { renderSenses } from "semmap/components/senses.js";
import { formatAddress } from "semmap/core/address.js";
import { html, joinNodes } from "semmap/core/dom.js";
import { formatNumber, t } from "semmap/core/i18n.js";
import { isSnapshot, overview } from "semmap/core/store.js";
import { renderEditNotices } from "semmap/views/edits.js";
import { renderGroupLink } from "semmap/views/groups.js";

const EXAMPLE_COUNT = 3;

function renderPlace({ group, subgroup, other_groups: otherGroups, sparse }) {
  if (sparse) return renderTag("sparse");
  const hasOwnName = overview.groupsByNumber.get(subgroup)?.name !== overview.groupsByNumber.get(group)?.name;
  return html.span(
    joinNodes([renderGroupLink(group), hasOwnName && renderGroupLink(subgroup)], " › "),
    otherGroups.map((other) => [" † ", renderGroupLink(other)]),
  );
}

function renderNeighbours(entry) {
  const renderScore = ({ word, score }) =>
    isSnapshot
      ? formatNumber(score, 2)
      : html.a({ href: formatAddress(["compare", entry.word, word]), title: t("Compare") }, formatNumber(score, 2));
  return (
    entry.neighbours.length > 0 &&
    renderSection(
      t("Nearest nouns"),
      renderTable(
        "tnt",
        [t("Noun"), t("Similarity"), t("Shared modifiers")],
        entry.neighbours.map((noun) => [
          renderWordLink(noun.word, noun.spelling),
          renderScore(noun),
          renderMuted(noun.shared.join("、")),
        ]),
      ),
    )
  );
}

/** Results of release 0.1.0 give shared modifiers in place of patterns and an example. */
function renderRelatedNouns(title, nouns) {
  return (
    nouns.length > 0 &&
    renderSection(
      title,
      renderTable(
        "tt",
        [t("Noun"), t("Evidence")],
        nouns.map((noun) => [
          renderWordLink(noun.word, noun.spelling),
          [
            renderMuted(
              [...(noun.patterns ?? []), ...noun.shared].map((pattern) => t(pattern)).join("、"),
              noun.count ? ` × ${formatNumber(noun.count)}` : "",
            ),
            noun.example && renderExample(noun.example),
          ],
        ]),
      ),
    )
  );
}

const listSenseRows = ({ place, neighbours = [] }) => [
  [t("Group"), place?.group && renderPlace(place)],
  [
    t("Nearest nouns"),
    neighbours.length > 0 && renderWordList(neighbours.map((noun) => renderWordLink(noun.word, noun.spelling))),
  ],
];

export function renderNoun(entry, parameters) {
  const senses = entry.senses ?? [];
  const examples =
    senses.length > 0 ? [] : listDistinctExamples(Object.values(entry.collocations).map(([first]) => first.example));
  const estimate =
    entry.estimated_place &&
    html.span(renderMuted(t("Not on the map; it would lie in"), " "), renderPlace(entry.estimated_place));
  return [
    renderHeading(entry, parameters, entry.place && renderPlace(entry.place), estimate),
    renderEditNotices(entry),
    senses.length > 0 && renderSenses(entry, parameters, senses.length > 1 ? listSenseRows : undefined),
    examples.length > 0 &&
      renderSection(
        t("Examples"),
        examples.slice(0, EXAMPLE_COUNT).map((example) => renderExample(example)),
      ),
    renderNeighbours(entry),
    renderRelatedNouns(t("Broader nouns"), entry.broader),
    renderRelatedNouns(t("Narrower nouns"), entry.narrower),
    renderCollocations(entry, parameters),
    renderFrequencies(entry),
  ];
}
