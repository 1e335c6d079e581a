// Two sub-corpora side by side: one word in both, or the keywords of the first.

import { renderSenseLegend, renderShareBar } from "semmap/components/charts.js";
import { renderCombobox, suggestWords } from "semmap/components/combobox.js";
import { renderContrasts } from "semmap/components/contrasts.js";
import {
  formatSubcorpus,
  renderBar,
  renderSection,
  renderSubcorpusSelect,
  renderTable,
  renderTag,
} from "semmap/components/layout.js";
import { renderCountLink, renderWordLink } from "semmap/components/links.js";
import { changeParameters, formatAddress, navigate } from "semmap/core/address.js";
import { html } from "semmap/core/dom.js";
import { formatNumber, t } from "semmap/core/i18n.js";
import { overview, source } from "semmap/core/store.js";

function renderForm(word, { first, second }) {
  const openWord = (text) => navigate(formatAddress(["subcorpora", text], { first, second }));
  const onsubmit = async (event) => {
    event.preventDefault();
    const text = new FormData(event.target).get("word").trim();
    openWord(text && ((await source.request("search", { text })).matches[0]?.word ?? text));
  };
  return html.form(
    { class: "toolbar filters", onsubmit },
    renderSubcorpusSelect(t("Sub-corpus"), "first", null),
    renderSubcorpusSelect(t("Compared with"), "second", word ? null : t("The rest of the corpus")),
    renderCombobox(
      { name: "word", value: word, "aria-label": t("A word to compare"), placeholder: t("A word to compare") },
      suggestWords,
      ({ value }) => openWord(value),
    ),
  );
}

async function renderKeywords({ first, second }) {
  const keywords = await source.request("keywords", { subcorpus: first, reference: second });
  return renderSection(
    t("Keywords"),
    renderTable(
      "ttnnnn",
      [
        t("Word"),
        "",
        formatSubcorpus(first),
        second ? formatSubcorpus(second) : t("The rest of the corpus"),
        t("Log-likelihood"),
        t("Log ratio"),
      ],
      keywords.map((row) => [
        renderWordLink(row.word, row.spelling, { subcorpus: first }),
        renderTag(row.kind),
        renderCountLink(row.count, row.word, { subcorpus: first }),
        renderCountLink(row.reference_count, second && row.word, { subcorpus: second }),
        formatNumber(row.log_likelihood),
        formatNumber(row.log_ratio, 1),
      ]),
    ),
  );
}

async function renderWordComparison(word, parameters) {
  const { first, second, limit } = parameters;
  const comparison = await source.request("subcorpus-comparison", { word, first, second, limit });
  const sides = [first, second].map((subcorpus) => ({ word, subcorpus, name: formatSubcorpus(subcorpus) }));
  const senses =
    comparison.senses.length > 1
      ? comparison.senses.map(({ sense, gloss, shares }) => ({ number: sense, gloss, shares }))
      : [];
  const rows = sides.map(({ name, subcorpus }, side) => [
    renderWordLink(word, name, { subcorpus }),
    renderCountLink(comparison.counts[side], word, { subcorpus }),
    html.span(
      { class: "score" },
      formatNumber(comparison.per_million[side], 1),
      renderBar(comparison.per_million[side] / Math.max(...comparison.per_million)),
    ),
    senses.length > 0 &&
      html.div(
        { class: "chart-cell" },
        renderShareBar(
          word,
          senses.map((sense) => ({ sense, share: sense.shares[side] })).filter(({ share }) => share),
          subcorpus,
        ),
      ),
  ]);
  return [
    renderSection(
      t("Frequency"),
      renderTable("tnnt", ["", t("Count"), t("Per million"), senses.length > 0 && t("Sense shares")], rows),
      renderSenseLegend(senses),
    ),
    renderContrasts(comparison, sides, parameters),
  ];
}

export async function showSubcorpora([text], parameters) {
  if (overview.subcorpora.length === 0) throw new Error(t("Sub-corpora need semmap serve, and a run with --group-by."));
  const entry = text && (await source.request("entry", { word: text, limit: 1 }));
  if (!parameters.first || (entry && !parameters.second)) {
    const byCount = entry
      ? entry.subcorpora.toSorted((a, b) => b.count - a.count).map(({ field, value }) => `${field}=${value}`)
      : [];
    const names = [...byCount, ...overview.subcorpora];
    const first = parameters.first ?? names[0];
    const second = names.find((name) => name !== first && name.split("=")[0] === first.split("=")[0]);
    return { redirect: changeParameters({ first, second: entry && (second ?? first) }) };
  }
  return {
    tab: "subcorpora",
    content: [
      entry ? html.h1(renderWordLink(entry.word, entry.spelling)) : html.h1({ class: "title" }, t("Sub-corpora")),
      renderForm(text, parameters),
      await (entry ? renderWordComparison(entry.word, parameters) : renderKeywords(parameters)),
    ],
  };
}
