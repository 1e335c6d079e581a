// Opening what was typed, or offering near words.

import { renderMuted } from "semmap/components/layout.js";
import { formatEntryAddress, renderWordLink } from "semmap/components/links.js";
import { formatAddress } from "semmap/core/address.js";
import { html } from "semmap/core/dom.js";
import { t } from "semmap/core/i18n.js";
import { overview, source } from "semmap/core/store.js";

export async function renderMissingWord(text, reason) {
  const { matches, completions, phrase } = await source.request("search", { text });
  if (phrase && overview.has_concordance) {
    return {
      redirect: formatAddress(["concordance", phrase.verb], { collocate: phrase.collocate, relation: phrase.relation }),
    };
  }
  const rows = [...matches, ...completions].filter((row) => source.hasEntry(row.word));
  return {
    content: [
      html.h1({ lang: "ja" }, text),
      html.p({ class: "note" }, t("No entry has this form."), " ", renderMuted(reason)),
      rows.length > 0 && [
        html.h2(t("Did you mean")),
        html.ul(
          { class: "candidates" },
          rows.map((row, index) => {
            const link = renderWordLink(row.word, row.spelling);
            link.autofocus = index === 0;
            return html.li(link, " ", renderMuted(t(row.kind)));
          }),
        ),
      ],
    ],
  };
}

export async function showSearch([text = ""]) {
  const [first, ...others] = (await source.request("search", { text })).matches.map((row) => row.word);
  if (first && source.hasEntry(first)) return { redirect: formatEntryAddress(first, { also: others.join(" ") }) };
  return { redirect: formatAddress(["word", text]) };
}
