// A text input with a list of suggestions.

import { html, setChildren } from "semmap/core/dom.js";
import { formatNumber, t } from "semmap/core/i18n.js";
import { source } from "semmap/core/store.js";

let comboboxCount = 0;

/** Suggests the matches of `text`, then its completions. */
export async function suggestWords(text) {
  const { matches = [], completions = [] } = text.trim() ? await source.request("search", { text }) : {};
  return [...matches, ...completions]
    .filter((row) => source.hasEntry(row.word))
    .map(({ word, spelling, kind, count }) => ({
      value: word,
      text: spelling,
      kind,
      note: [word !== spelling && word, t(kind), formatNumber(count)].filter(Boolean).join(" · "),
    }));
}

/**
 * `listOptions(text)` returns or resolves to [{ value, text, note }]. Choosing one puts its value
 * into the input and calls `onChoose(option)`. Enter without a choice submits the input's form.
 */
export function renderCombobox(attributes, listOptions, onChoose = () => {}) {
  const id = `options-${(comboboxCount += 1)}`;
  const list = html.ul({ id, role: "listbox", hidden: true, onmousedown: (event) => event.preventDefault() });
  const input = html.input({
    type: "search",
    lang: "ja",
    autocomplete: "off",
    role: "combobox",
    "aria-controls": id,
    "aria-expanded": "false",
    ...attributes,
  });
  let [options, activeIndex, requestCount] = [[], -1, 0];

  function activateOption(index) {
    activeIndex = index;
    [...list.children].forEach((item, position) => (item.ariaSelected = position === index));
    input.ariaActiveDescendantElement = list.children[index] ?? null;
    list.children[index]?.scrollIntoView({ block: "nearest" });
  }

  function showOptions(newOptions) {
    options = newOptions;
    requestCount += 1;
    setChildren(
      list,
      options.map((option) =>
        html.li(
          { role: "option", lang: "ja", onclick: () => chooseOption(option) },
          option.text,
          html.span({ class: "muted" }, option.note),
        ),
      ),
    );
    input.ariaExpanded = !(list.hidden = options.length === 0);
    activateOption(-1);
  }

  function chooseOption(option) {
    input.value = option.value;
    showOptions([]);
    onChoose(option);
  }

  async function updateOptions() {
    const requestNumber = (requestCount += 1);
    const newOptions = await Promise.resolve(listOptions(input.value)).catch(() => []);
    if (requestNumber === requestCount) showOptions(newOptions);
  }

  input.addEventListener("input", updateOptions);
  input.addEventListener("click", updateOptions);
  input.addEventListener("blur", () => showOptions([]));
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step || (event.key === "Enter" && activeIndex >= 0) || (event.key === "Escape" && !list.hidden))
      event.preventDefault();
    if (step && list.hidden) updateOptions();
    else if (step) activateOption(Math.min(Math.max(activeIndex + step, -1), options.length - 1));
    else if (event.key === "Enter" && activeIndex >= 0) chooseOption(options[activeIndex]);
    else if (["Enter", "Escape"].includes(event.key)) showOptions([]);
  });
  return html.div({ class: "combobox" }, input, list);
}
