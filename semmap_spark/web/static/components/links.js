// Links to entries and to concordances. Where the source has no answer, the text stands alone.

import { formatAddress, readAddress } from "semmap/core/address.js";
import { html } from "semmap/core/dom.js";
import { formatNumber, t } from "semmap/core/i18n.js";
import { overview, source } from "semmap/core/store.js";

/** An entry's address keeps the chosen sub-corpus. */
export function formatEntryAddress(word, parameters = {}) {
  const view = overview.verbsByWord.has(word) ? "verb" : overview.nounsByWord.has(word) ? "noun" : "word";
  return formatAddress([view, word], { subcorpus: readAddress().parameters.subcorpus, ...parameters });
}

export const renderWordLink = (word, text = word, parameters = {}) =>
  source.hasEntry(word)
    ? html.a({ href: formatEntryAddress(word, parameters), lang: "ja" }, text)
    : html.span({ lang: "ja" }, text);

/** Links `content`, a count or a text, to the lines of `word` that meet `filters`. */
export function renderCountLink(content, word, filters = {}) {
  const text = typeof content === "number" ? formatNumber(content) : content;
  if (!overview.has_concordance || !word || !content) return html.span({ class: "count" }, text);
  return html.a(
    { class: "count", href: formatAddress(["concordance", word], filters), title: t("Show the sentences") },
    text,
  );
}

/** A rare word has no concordance of its own, so its pairs are opened from the partner's side. */
export function renderPairCountLink(count, entry, { word, relation }, filters) {
  return entry.is_rare
    ? renderCountLink(count, word, { collocate: entry.word, relation })
    : renderCountLink(count, entry.word, { collocate: word, relation, ...filters });
}
