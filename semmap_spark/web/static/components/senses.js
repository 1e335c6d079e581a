// The senses of a verb or a noun.

import { renderShareBar } from "semmap/components/charts.js";
import { listDistinctExamples, renderExample } from "semmap/components/examples.js";
import {
  getSenseColour,
  getSenseName,
  renderBar,
  renderDefinitions,
  renderMuted,
  renderSenseBadge,
  renderTag,
  renderWordList,
} from "semmap/components/layout.js";
import { renderCountLink, renderPairCountLink, renderWordLink } from "semmap/components/links.js";
import { html } from "semmap/core/dom.js";
import { formatShare, t } from "semmap/core/i18n.js";
import { renderAddSenseButton, renderArgumentActions, renderSenseActions } from "semmap/editing/senses.js";
import {
  renderAddExampleButton,
  renderAddSynonymButton,
  renderExampleActions,
  renderSynonymActions,
} from "semmap/editing/words.js";

const VISIBLE_EXAMPLE_COUNT = 3;
const MAX_SAMPLE_SHARE = 0.95; // even a whole word has a few occurrences without a sense
const renderAcceptedMark = () => html.span({ class: "accepted", title: t("Accepted") }, " ✓");

function renderSynonyms(entry, sense, relation) {
  const rows = sense[`${relation}s`].map((synonym) =>
    html.div(
      { class: "synonym" },
      html.span(
        renderWordLink(synonym.word, synonym.spelling),
        synonym.label && [renderAcceptedMark(), synonym.label === "new sense" && renderTag(synonym.label)],
      ),
      html.span(
        { class: "score", title: t("Confidence") },
        synonym.confidence !== null && [formatShare(synonym.confidence), renderBar(synonym.confidence)],
      ),
      html.span(
        { class: "muted", lang: "ja", title: t("Arguments that both verbs take") },
        synonym.evidence.join("、"),
      ),
      renderSynonymActions(entry, sense, synonym, relation),
    ),
  );
  return rows.length > 0 && html.div({ class: "synonyms" }, rows);
}

function renderArguments(entry, sense) {
  const renderArgument = (pair) =>
    html.span(
      { class: "argument", title: pair.example?.text },
      renderWordLink(pair.word, pair.phrase),
      " ",
      renderPairCountLink(pair.count, entry, pair, { sense: sense.count && sense.number, as_active: true }),
      renderArgumentActions(entry, sense, pair),
    );
  return (
    sense.arguments.length > 0 &&
    renderWordList([...Map.groupBy(sense.arguments, (pair) => pair.relation).values()].flat().map(renderArgument))
  );
}

function renderExamples(entry, sense) {
  const examples = listDistinctExamples(
    sense.examples.length ? sense.examples : sense.arguments.map((pair) => pair.example),
  );
  const quotes = examples.map((example) =>
    renderExample(example, [example.accepted && renderAcceptedMark(), renderExampleActions(entry, sense, example)]),
  );
  const visibleCount = Math.max(VISIBLE_EXAMPLE_COUNT, examples.findLastIndex((example) => example.accepted) + 1);
  const others = quotes.slice(visibleCount);
  return (
    quotes.length > 0 && [
      quotes.slice(0, visibleCount),
      others.length > 0 && html.details(html.summary(t("More examples")), others),
    ]
  );
}

function renderSense(entry, sense, subcorpus, extraRows) {
  const renderFrame = ({ pattern, share }) => html.div({ lang: "ja" }, pattern, " ", renderMuted(formatShare(share)));
  const isVerb = entry.kind === "verb";
  const rows = [
    [t("Frames"), sense.frames.length > 0 && sense.frames.map(renderFrame)],
    [isVerb ? t("Arguments") : t("Collocations"), renderArguments(entry, sense)],
    [t("Synonyms"), renderSynonyms(entry, sense, "synonym")],
    [t("Antonyms"), renderSynonyms(entry, sense, "antonym")],
    ...extraRows,
    [t("Examples"), renderExamples(entry, sense)],
  ];
  return html.section(
    { class: "sense", style: { "--colour": getSenseColour(sense.number) } },
    html.div(
      { class: "sense-heading" },
      html.h3({ lang: "ja" }, renderSenseBadge(sense.number), " ", getSenseName(sense)),
      sense.share !== null &&
        renderCountLink(formatShare(sense.share), sense.count && entry.word, { sense: sense.number, subcorpus }),
      sense.label && renderTag(sense.label),
      renderMuted([sense.name && sense.gloss, sense.id].filter(Boolean).join(" · ")),
      renderSenseActions(entry, sense),
    ),
    renderDefinitions(rows.filter(([, value]) => value)),
    html.div(
      { class: "additions" },
      isVerb && ["synonym", "antonym"].map((relation) => renderAddSynonymButton(entry, sense, relation)),
      renderAddExampleButton(entry, sense),
    ),
  );
}

/** `listExtraRows(sense)` returns further [name, value] rows for a sense. */
export function renderSenses(entry, { subcorpus }, listExtraRows = () => []) {
  const sampleSize = entry.senses.reduce((sum, sense) => sum + sense.count, 0);
  const isSample = sampleSize > 0 && sampleSize < MAX_SAMPLE_SHARE * entry.count;
  const shares = entry.senses.filter((sense) => sense.share).map((sense) => ({ sense, share: sense.share }));
  return (
    entry.senses.length > 0 &&
    html.section(
      { class: "senses" },
      html.h2(t("Senses"), renderAddSenseButton(entry)),
      isSample &&
        html.p(
          { class: "muted" },
          t("The senses' counts are from a sample of {count} occurrences.", { count: sampleSize }),
        ),
      shares.length > 1 && renderShareBar(entry.word, shares, subcorpus),
      entry.senses.map((sense) => renderSense(entry, sense, subcorpus, listExtraRows(sense))),
    )
  );
}
