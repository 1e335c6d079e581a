// Small elements that all views share.

import { changeParameters, navigate, readAddress } from "semmap/core/address.js";
import { html, joinNodes } from "semmap/core/dom.js";
import { t } from "semmap/core/i18n.js";
import { overview } from "semmap/core/store.js";

const SENSE_COLOURS = ["#1f5aa6", "#b8500a", "#1d7a46", "#a3297a", "#6b4fbb", "#826600", "#0b7285", "#b3261e"];

export const getSenseColour = (number) => SENSE_COLOURS[(number - 1) % SENSE_COLOURS.length];
export const getSenseName = (sense) => sense.name ?? sense.gloss ?? "";
export const renderSenseBadge = (number) =>
  html.span({ class: "badge", style: { background: getSenseColour(number) } }, number);
export const renderMuted = (...children) => html.span({ class: "muted" }, ...children);
export const renderTag = (text) => html.span({ class: "tag" }, t(text));
export const renderWordList = (items) => html.div({ class: "words", lang: "ja" }, joinNodes(items, " "));
export const renderBar = (fraction) =>
  html.span({ class: "bar", style: { "--fill": Math.min(Math.max(fraction, 0.01), 1) } });
export const renderSection = (title, ...children) => html.section(html.h2(title), children);
export const formatSubcorpus = (name) =>
  Object.keys(overview.record.groupings).length > 1 ? name : name.slice(name.indexOf("=") + 1);

/** `rows` are [name, value] pairs; falsy rows are skipped. */
export const renderDefinitions = (rows) =>
  html.dl(rows.filter(Boolean).map(([name, value]) => [html.dt(name), html.dd(value)]));

/** `layout` has a letter for each column: n for numbers, and t for text. */
export function renderTable(layout, headings, rows) {
  const renderRow = (tag) => (cells) =>
    html.tr(cells.map((cell, column) => tag({ class: layout[column] === "n" && "number" }, cell)));
  return html.table(html.thead(renderRow(html.th)(headings)), html.tbody(rows.map(renderRow(html.td))));
}

/** A menu that sets the address's `parameter`. `options` are [value, text] pairs. */
export function renderParameterSelect(label, parameter, options, selected = readAddress().parameters[parameter] ?? "") {
  const onchange = ({ target }) => navigate(changeParameters({ [parameter]: target.value, offset: "" }));
  return html.label(
    { class: "field" },
    html.span(label),
    html.select(
      { id: `select-${parameter}`, onchange },
      options.map(([value, text]) => html.option({ value, selected: String(value) === selected }, text)),
    ),
  );
}

export function renderSubcorpusSelect(
  label,
  parameter = "subcorpus",
  emptyText = t("Whole corpus"),
  selected = undefined,
) {
  const options = overview.subcorpora.map((name) => [name, formatSubcorpus(name)]);
  return (
    options.length > 0 &&
    renderParameterSelect(label, parameter, emptyText ? [["", emptyText], ...options] : options, selected)
  );
}
