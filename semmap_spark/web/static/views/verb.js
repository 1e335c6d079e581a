// A verb's entry.

import { renderFrequencies } from "semmap/components/charts.js";
import { renderCollocations } from "semmap/components/collocations.js";
import { renderHeading } from "semmap/components/heading.js";
import {
  getSenseName,
  renderDefinitions,
  renderMuted,
  renderSection,
  renderTable,
  renderWordList,
} from "semmap/components/layout.js";
import { renderCountLink, renderWordLink } from "semmap/components/links.js";
import { renderScatterPlot } from "semmap/components/scatter.js";
import { renderSenses } from "semmap/components/senses.js";
import { changeParameters } from "semmap/core/address.js";
import { html } from "semmap/core/dom.js";
import { formatShare, t } from "semmap/core/i18n.js";
import { overview } from "semmap/core/store.js";
import { renderEditNotices } from "semmap/views/edits.js";

const VOICES = ["active", "passive", "causative"];

function renderParts(entry) {
  const renderPart = (part) =>
    html.a(
      {
        href: changeParameters({ v1: "", v2: "", filter: "", [part]: entry[part] }),
        title: t("List the compounds with this verb"),
      },
      overview.partsByWord.get(entry[part])?.spelling ?? entry[part],
    );
  return entry.v1 && html.span(renderPart("v1"), " + ", renderPart("v2"));
}

function renderSynonymOf(references) {
  return (
    references.length > 0 &&
    renderSection(
      t("Synonym of"),
      renderTable(
        "ttn",
        [t("Verb"), t("Sense"), t("Confidence")],
        references.map((row) => [
          renderWordLink(row.word, row.spelling),
          renderMuted(`${row.sense} ${getSenseName(row)}`),
          formatShare(row.confidence),
        ]),
      ),
    )
  );
}

function renderProfile({ word, profile: { total, ...counts } }) {
  const isCase = (feature) => !/^[a-z]/.test(feature);
  const renderFeature = ([feature, count]) => {
    const filters = isCase(feature) ? { relation: feature } : VOICES.includes(feature) && { voice: feature };
    return html.span(t(feature), " ", renderCountLink(formatShare(count / total), filters && word, filters));
  };
  const groups = Map.groupBy(Object.entries(counts), ([feature]) => (isCase(feature) ? t("Cases") : t("Forms")));
  return (
    total > 0 &&
    renderSection(
      t("Profile"),
      renderDefinitions([...groups].map(([name, features]) => [name, renderWordList(features.map(renderFeature))])),
    )
  );
}

export function renderVerb(entry, parameters) {
  const summaries = [
    renderFrequencies(entry),
    renderScatterPlot(entry.senses),
    renderProfile(entry),
    renderSynonymOf(entry.synonym_of),
  ];
  return [
    renderHeading(entry, parameters, renderParts(entry)),
    renderEditNotices(entry),
    entry.senses.length > 0
      ? [
          html.div({ class: "verb" }, renderSenses(entry, parameters), html.div({ class: "columns" }, summaries)),
          renderCollocations(entry, parameters),
        ]
      : [renderCollocations(entry, parameters), html.div({ class: "columns" }, summaries)],
  ];
}
