// An entry as a dictionary would print it, for the clipboard.

import { getSenseName } from "semmap/components/layout.js";
import { html } from "semmap/core/dom.js";
import { capitalize, formatShare, t } from "semmap/core/i18n.js";

const renderLine = (label, texts) => texts?.length > 0 && html.p(html.b(`${label}: `), texts.join("、"));
const listSpellings = (words) => words?.map((word) => word.spelling);
const listPhrases = (pairs) => pairs.filter((pair) => pair.note !== "struck out").map((pair) => pair.phrase);

const renderSense = (sense) => [
  html.h2(
    [`${sense.number}.`, getSenseName(sense), sense.share !== null && `(${formatShare(sense.share)})`]
      .filter(Boolean)
      .join(" "),
  ),
  renderLine(
    t("Frames"),
    sense.frames.map((frame) => frame.pattern),
  ),
  renderLine(t("Arguments"), listPhrases(sense.arguments)),
  renderLine(t("Synonyms"), listSpellings(sense.synonyms)),
  renderLine(t("Antonyms"), listSpellings(sense.antonyms)),
  renderLine(t("Nearest nouns"), listSpellings(sense.neighbours)),
  sense.examples.map(({ text, source }) => html.p(html.b(`${t("Example")}: `), text, source && ` [${source}]`)),
];

/** Returns an element with a child for each line. It has no links, classes or styles. */
export function buildOutline(entry) {
  const reading = entry.reading || entry.forms[0]?.reading;
  const senses = entry.senses ?? [];
  const hasVerbSenses = entry.kind === "verb" && senses.length > 0;
  return html.div(
    { lang: "ja" },
    html.h1(entry.spelling, reading && reading !== entry.spelling ? `（${reading}）` : ""),
    senses.map(renderSense),
    renderLine(t("Nearest nouns"), listSpellings(entry.neighbours)),
    renderLine(t("Broader nouns"), listSpellings(entry.broader)),
    renderLine(t("Narrower nouns"), listSpellings(entry.narrower)),
    !hasVerbSenses && [
      renderLine(t("Synonym of"), listSpellings(entry.synonym_of)),
      Object.entries(entry.collocations).map(([family, pairs]) =>
        renderLine(capitalize(t(family)), listPhrases(pairs)),
      ),
    ],
  );
}
