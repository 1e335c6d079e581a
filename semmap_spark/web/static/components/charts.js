// Charts of sense shares and of frequencies in sub-corpora.

import {
  formatSubcorpus,
  getSenseColour,
  getSenseName,
  renderBar,
  renderSection,
  renderSenseBadge,
  renderTable,
  renderWordList,
} from "semmap/components/layout.js";
import { renderCountLink } from "semmap/components/links.js";
import { changeParameters, formatAddress } from "semmap/core/address.js";
import { html, setChildren } from "semmap/core/dom.js";
import { formatNumber, formatShare, t } from "semmap/core/i18n.js";
import { overview, source } from "semmap/core/store.js";

/** A stacked bar of `shares`, which are { sense, share }. Each segment opens its sentences. */
export function renderShareBar(word, shares, subcorpus) {
  return html.div(
    { class: "shares" },
    shares.map(({ sense, share }) => {
      const title = `${sense.number} ${getSenseName(sense)} ${formatShare(share)}`;
      const href =
        overview.has_concordance &&
        sense.count !== null &&
        formatAddress(["concordance", word], { sense: sense.number, subcorpus });
      return html.a(
        {
          href,
          title,
          "aria-label": title,
          style: { "flex-grow": 100 * share, background: getSenseColour(sense.number) },
        },
        html.span(formatShare(share)),
      );
    }),
  );
}

export const renderSenseLegend = (senses) =>
  renderWordList(
    senses.map((sense) => html.span({ class: "legend" }, renderSenseBadge(sense.number), " ", getSenseName(sense))),
  );

/** Fills `cells`, a map from sub-corpus names to elements, after the entry is shown. */
async function fillShareBars(entry, cells) {
  const counts = await source.request("sense-counts", { word: entry.word });
  for (const [name, rows] of Map.groupBy(counts, ({ field, value }) => `${field}=${value}`)) {
    const total = rows.reduce((sum, row) => sum + row.count, 0);
    const shares = rows.map((row) => ({
      sense: entry.senses.find(({ number }) => number === row.sense),
      share: row.count / total,
    }));
    if (cells.has(name))
      setChildren(
        cells.get(name),
        renderShareBar(
          entry.word,
          shares.filter(({ sense }) => sense),
          name,
        ),
      );
  }
}

export function renderFrequencies(entry) {
  const hasSenses = entry.senses?.filter((sense) => sense.count !== null).length > 1;
  const maxRate = Math.max(...entry.subcorpora.map((row) => row.per_million));
  const cells = new Map();
  const rows = entry.subcorpora.map(({ field, value, count, per_million: rate }) => {
    const subcorpus = `${field}=${value}`;
    cells.set(subcorpus, html.div({ class: "chart-cell" }));
    return [
      html.a({ href: changeParameters({ subcorpus }) }, formatSubcorpus(subcorpus)),
      renderCountLink(count, entry.word, { subcorpus }),
      html.span({ class: "score" }, formatNumber(rate, 1), renderBar(rate / maxRate)),
      ...(hasSenses ? [cells.get(subcorpus)] : []),
    ];
  });
  if (rows.length > 0 && hasSenses) fillShareBars(entry, cells).catch(console.error);
  return (
    rows.length > 0 &&
    renderSection(
      [
        t("Sub-corpora"),
        html.a({ class: "control", href: formatAddress(["subcorpora", entry.word]) }, t("Compare two")),
      ],
      renderTable("tnnt", ["", t("Count"), t("Per million"), ...(hasSenses ? [t("Sense shares")] : [])], rows),
      hasSenses && renderSenseLegend(entry.senses),
    )
  );
}
