// The sentences behind a count, with the word in the middle.

import { renderMarkedText } from "semmap/components/examples.js";
import {
  formatSubcorpus,
  getSenseName,
  renderMuted,
  renderParameterSelect,
  renderSenseBadge,
  renderSubcorpusSelect,
} from "semmap/components/layout.js";
import { renderWordLink } from "semmap/components/links.js";
import { changeParameters } from "semmap/core/address.js";
import { html } from "semmap/core/dom.js";
import { t } from "semmap/core/i18n.js";
import { source } from "semmap/core/store.js";
import { createSentenceSelection } from "semmap/editing/sentences.js";

const PAGE_SIZE = 50;

function renderFilters(entry, senses, parameters) {
  const renderChip = (text, changes) =>
    html.a({ class: "chip", href: changeParameters({ ...changes, offset: "" }), title: t("Remove this filter") }, text);
  const { collocate, relation, spelling } = parameters;
  return html.div(
    { class: "toolbar filters" },
    senses.length > 1 &&
      renderParameterSelect(t("Sense"), "sense", [
        ["", t("All")],
        ...senses.map((sense) => [sense.number, `${sense.number} ${getSenseName(sense)}`]),
      ]),
    renderSubcorpusSelect(t("Sub-corpus")),
    entry.kind === "verb" &&
      renderParameterSelect(t("Voice"), "voice", [
        ["", t("All")],
        ...["active", "passive", "causative"].map((voice) => [voice, t(voice)]),
      ]),
    renderParameterSelect(t("Order"), "sort", [
      ["", t("By source")],
      ["quality", t("Best examples first")],
      ["left", t("By left context")],
      ["right", t("By right context")],
    ]),
    collocate && renderChip(`${t("Collocate")}: ${collocate}`, { collocate: "", family: "" }),
    relation && renderChip(`${t("Relation")}: ${relation}`, { relation: "", as_active: "" }),
    spelling && renderChip(`${t("Spelling")}: ${spelling}`, { spelling: "" }),
  );
}

function toggleWholeSentence({ target, currentTarget }) {
  if (!target.matches("input") && getSelection().isCollapsed) currentTarget.classList.toggle("whole");
}

function renderLine(line, selection, hasSenses) {
  const metadata = Object.entries(line.metadata).map((pair) => pair.join(": "));
  return html.div(
    { class: "line", lang: "ja", onclick: toggleWholeSentence },
    html.span(
      { class: "marker" },
      selection?.renderCheckbox(line),
      hasSenses && line.sense && renderSenseBadge(line.sense),
    ),
    html.span({ class: "left" }, html.span(renderMarkedText(line, 0, line.start))),
    html.span(
      { class: "right" },
      html.b(renderMarkedText(line, line.start, line.end)),
      renderMarkedText(line, line.end),
    ),
    html.cite({ title: [line.source, ...metadata].join("\n") }, line.source),
  );
}

function renderPager({ count }, offset) {
  const renderLink = (text, start) =>
    html.a({ class: "button", href: changeParameters({ offset: start || "" }) }, text);
  return (
    count > PAGE_SIZE &&
    html.div(
      { class: "toolbar pager" },
      offset > 0 && renderLink(t("Previous"), Math.max(0, offset - PAGE_SIZE)),
      renderMuted(
        t("{first}–{last} of {count}", { first: offset + 1, last: Math.min(offset + PAGE_SIZE, count), count }),
      ),
      offset + PAGE_SIZE < count && renderLink(t("Next"), offset + PAGE_SIZE),
    )
  );
}

export async function showConcordance([word = ""], parameters) {
  const { subcorpus, offset } = parameters;
  const [page, entry] = await Promise.all([
    source.request("concordance", { ...parameters, word, limit: PAGE_SIZE }),
    source.request("entry", { word, limit: 1 }),
  ]);
  const senses = entry.senses?.filter(({ count }) => count) ?? [];
  const selection = senses.length > 0 ? createSentenceSelection(entry) : null;
  const lines = page.lines.map((line) => renderLine(line, selection, senses.length > 1));
  const isSample = page.sample_size < page.word_count;
  return {
    tab: entry.kind === "verb" ? "verb" : "noun",
    content: [
      html.div(
        { class: "heading" },
        html.hgroup(
          html.h1({ lang: "ja" }, renderWordLink(page.word, page.spelling)),
          html.p({ id: "line-count" }, t("{count} lines", page), subcorpus && `（${formatSubcorpus(subcorpus)}）`),
        ),
      ),
      isSample &&
        html.p({ class: "note" }, t("From a fixed random sample of {sample_size} of {word_count} occurrences.", page)),
      renderFilters(entry, senses, parameters),
      html.div({ class: "lines" }, lines),
      renderPager(page, Number(offset ?? 0)),
      selection?.toolbar,
    ],
  };
}
