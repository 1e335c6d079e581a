// What made the results, and how to cite and read them.

import { renderCopyButton } from "semmap/components/clipboard.js";
import { renderDefinitions, renderMuted, renderSection } from "semmap/components/layout.js";
import { html } from "semmap/core/dom.js";
import { capitalize, formatNumber, t } from "semmap/core/i18n.js";
import { isSnapshot, overview } from "semmap/core/store.js";
import { listMeasures, listTags } from "semmap/views/glossary.js";

const PAPERS = [
  "馬青, 神崎享子, 村田真樹, 内元清貴, 井佐原均: 自己組織型神経回路網モデルを用いた日本語意味マップの構築",
  "神崎享子, 齊藤研太, 井佐原均: 語彙的複合動詞の類義表現抽出と多義別分類",
];

const getRunDate = ({ run }) => run.replace(/^(\d{4})(\d\d)(\d\d).*/, "$1-$2-$3");
const formatPairs = (values, formatValue) =>
  Object.entries(values ?? {})
    .map(([name, value]) => formatValue(name, value))
    .join(", ");
const formatCounts = (counts) =>
  formatPairs(counts, (name, count) => `${t(name.replaceAll("_", " "))} ${count.toLocaleString()}`);

function formatCitation(record) {
  const values = {
    version: record.versions["semmap-spark"],
    run: record.run,
    date: getRunDate(record),
    sentences: record.corpus?.sentences,
    inputs: record.inputs.map((path) => path.split("/").findLast(Boolean)).join(", "),
  };
  return record.corpus
    ? t(
        "semmap-spark {version}. Semantic map of nouns and synonyms of compound verbs, from {inputs} ({sentences} sentences). Run {run}, {date}.",
        values,
      )
    : t("semmap-spark {version}. Semantic map of nouns, from {inputs}. Run {run}, {date}.", values);
}

function renderRun(record) {
  return renderDefinitions(
    [
      [t("Input"), record.inputs.join(", ")],
      [t("Corpus"), record.corpus && t("{sentences} distinct sentences in {files} files", record.corpus)],
      [t("Sentences dropped"), formatCounts(overview.dropped_sentences)],
      [t("Other text removed"), formatCounts(overview.dropped_fragments)],
      [t("Sub-corpora"), formatPairs(record.groupings, (field, values) => `${field}: ${values.join(" · ")}`)],
      [t("Run"), `${record.run} (${getRunDate(record)} UTC)`],
      [
        t("Methods"),
        formatPairs(
          { nouns: record.settings.nouns, verbs: record.settings.verbs },
          (name, { method }) => `${t(name)}: ${method}`,
        ),
      ],
      [t("Found"), formatCounts(record.found)],
      [t("Map quality"), formatCounts(record.map)],
      [t("Corrections at the run"), formatNumber(record.corrections)],
      [t("Versions"), formatPairs(record.versions, (name, version) => `${name} ${version}`)],
    ].filter(([, value]) => value),
  );
}

function renderNotices({ notices, record }) {
  return (
    notices.length > 0 &&
    renderSection(
      t("Notices"),
      [...Map.groupBy(notices, ({ topic }) => topic)].map(([topic, rows]) =>
        html.details(
          html.summary(`${capitalize(t(topic))} (${formatNumber(record.notices[topic] ?? rows.length)})`),
          html.ul(
            { lang: "ja" },
            rows.map(({ word, detail }) => html.li(word, " ", renderMuted(detail))),
          ),
        ),
      ),
    )
  );
}

export function showAbout() {
  const { record } = overview;
  const citation = formatCitation(record);
  const formatSettings = (values) =>
    html.code(formatPairs(values, (key, value) => `${key} = ${JSON.stringify(value)}`));
  return {
    tab: "about",
    content: html.div(
      { class: "prose" },
      html.h1({ class: "title" }, t("About these results")),
      html.p(
        t(
          "A program found the senses, synonyms and groups in parsed sentences. Check them against the examples, which name their sources.",
        ),
      ),
      isSnapshot &&
        html.p(
          { class: "note" },
          t(
            "This snapshot holds the mapped nouns, the target verbs and their synonyms. semmap serve adds every other word, the concordance, comparisons and editing.",
          ),
        ),
      renderRun(record),
      renderSection(
        [
          t("How to cite"),
          renderCopyButton(t("Copy"), () => html.div([citation, ...PAPERS].map((text) => html.p(text)))),
        ],
        html.blockquote({ id: "citation" }, citation),
        html.p(t("The methods build on these papers:")),
        html.ol(
          { lang: "ja" },
          PAPERS.map((paper) => html.li(paper)),
        ),
      ),
      renderSection(t("Measures"), renderDefinitions(listMeasures())),
      renderSection(t("Tags and marks"), renderDefinitions(listTags())),
      renderSection(
        t("Settings"),
        renderDefinitions(Object.entries(record.settings).map(([name, values]) => [name, formatSettings(values)])),
      ),
      renderNotices(overview),
    ),
  };
}
