// Two words side by side.

import { renderCombobox, suggestWords } from "semmap/components/combobox.js";
import { renderContrasts } from "semmap/components/contrasts.js";
import { renderWordLink } from "semmap/components/links.js";
import { formatAddress, navigate } from "semmap/core/address.js";
import { html } from "semmap/core/dom.js";
import { t } from "semmap/core/i18n.js";
import { isSnapshot, source } from "semmap/core/store.js";

function renderForm(texts) {
  const onsubmit = (event) => {
    event.preventDefault();
    navigate(formatAddress(["compare", ...new FormData(event.target).getAll("word").map((text) => text.trim())]));
  };
  return html.form(
    { class: "toolbar filters", onsubmit },
    [t("First word"), t("Second word")].map((label, index) =>
      renderCombobox(
        {
          name: "word",
          value: texts[index],
          required: true,
          autofocus: !texts[index],
          "aria-label": label,
          placeholder: label,
        },
        suggestWords,
      ),
    ),
    html.button({ class: "primary" }, t("Compare")),
  );
}

export async function showComparison(texts, parameters) {
  const [first, second] = texts;
  if (isSnapshot) throw new Error(t("This view needs all the results. Open them with semmap serve."));
  const comparison =
    second &&
    (await source.request("comparison", { first, second, limit: parameters.limit }).catch((error) => ({ error })));
  if (!comparison || comparison.error) {
    return {
      tab: "compare",
      content: [
        html.h1({ class: "title" }, t("Compare two words")),
        renderForm(texts),
        comparison && html.p({ class: "note", role: "alert" }, comparison.error.message),
      ],
    };
  }
  const sides = [comparison.first, comparison.second].map((name, index) => ({ name, word: comparison.words[index] }));
  const [left, right] = sides.map(({ word, name }) => renderWordLink(word, name));
  return {
    tab: "compare",
    content: [html.h1(left, " / ", right), renderForm(texts), renderContrasts(comparison, sides, parameters)],
  };
}
