// The top of an entry: the headword, its counts and forms, and the toolbar.

import { renderCopyButton } from "semmap/components/clipboard.js";
import {
  formatSubcorpus,
  renderMuted,
  renderSubcorpusSelect,
  renderTag,
  renderWordList,
} from "semmap/components/layout.js";
import { renderCountLink, renderWordLink } from "semmap/components/links.js";
import { buildOutline } from "semmap/components/outline.js";
import { formatAddress } from "semmap/core/address.js";
import { html } from "semmap/core/dom.js";
import { t } from "semmap/core/i18n.js";
import { isSnapshot, overview } from "semmap/core/store.js";
import { isEditable } from "semmap/editing/changes.js";

function renderToolbar(entry) {
  const renderButtonLink = (view, text) => html.a({ class: "button", href: formatAddress([view, entry.word]) }, text);
  return html.div(
    { class: "toolbar" },
    !entry.is_rare && renderSubcorpusSelect(t("Sub-corpus")),
    overview.has_concordance && !entry.is_rare && renderButtonLink("concordance", t("Concordance")),
    !isSnapshot && !entry.is_rare && renderButtonLink("compare", t("Compare")),
    isEditable() && renderButtonLink("edits", t("History")),
    renderCopyButton(t("Copy"), () => buildOutline(entry)),
    html.button({ onclick: () => print() }, t("Print")),
  );
}

/** `details` are further items for the line under the headword. */
export function renderHeading(entry, { subcorpus, also }, ...details) {
  const word = !entry.is_rare && entry.word;
  const reading = entry.reading || entry.forms[0]?.reading;
  const otherWords = [...new Set([...entry.other_matches, ...(also?.split(" ") ?? [])])];
  const renderForm = ({ spelling, reading: formReading, count }) =>
    html.span(
      spelling,
      ![reading, spelling].includes(formReading) && `（${formReading}）`,
      " ",
      renderCountLink(count, word, { spelling }),
    );
  return [
    html.div(
      { class: "heading" },
      html.hgroup({ lang: "ja" }, html.h1(entry.spelling), reading !== entry.spelling && html.p(reading ?? "")),
      renderToolbar(entry),
    ),
    html.div(
      { class: "details" },
      renderWordList([
        renderTag(entry.kind),
        html.span(
          renderMuted(t("Frequency"), " "),
          renderCountLink(entry.count, word, { subcorpus }),
          subcorpus && `（${formatSubcorpus(subcorpus)}）`,
        ),
        entry.word !== entry.spelling && html.span(renderMuted(t("Headword"), " "), entry.word),
        ...details,
      ]),
      entry.forms.length > 1 && renderWordList([renderMuted(t("Spellings")), ...entry.forms.map(renderForm)]),
    ),
    otherWords.length > 0 &&
      html.div(
        { class: "note" },
        renderWordList([t("Also matches"), ...otherWords.map((other) => renderWordLink(other))]),
      ),
    entry.is_rare &&
      html.p({ class: "note" }, t("This word is too rare for a full entry. These are its pairs with commoner words.")),
  ];
}
