// Sentences with marked words.

import { html } from "semmap/core/dom.js";

/** Renders the code points of `text` from `from` to `to`, with the spans `marks` marked. */
export function renderMarkedText({ text, marks }, from = 0, to = Infinity) {
  const characters = Array.from(text);
  let offset = from;
  const consumeUntil = (end) => characters.slice(offset, (offset = Math.max(offset, Math.min(end, to)))).join("");
  const parts = marks.flatMap(([start, end]) => {
    const [before, marked] = [consumeUntil(start), consumeUntil(end)];
    return [before, marked && html.mark(marked)];
  });
  return [parts, consumeUntil(characters.length)];
}

export const renderExample = (example, actions) =>
  html.blockquote({ lang: "ja" }, renderMarkedText(example), " ", html.cite(example.source), actions);

/** Returns the examples with distinct texts, without nulls. */
export const listDistinctExamples = (examples) =>
  [...Map.groupBy(examples.filter(Boolean), (example) => example.text).values()].map(([first]) => first);
