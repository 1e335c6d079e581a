// A verb's synonyms on their first two principal components.

import { getSenseColour, renderSection } from "semmap/components/layout.js";
import { formatEntryAddress } from "semmap/components/links.js";
import { createBoxAllocator, measureText } from "semmap/core/boxes.js";
import { html, svg } from "semmap/core/dom.js";
import { t } from "semmap/core/i18n.js";
import { source } from "semmap/core/store.js";

const SIZE = { x: 420, y: 320 };
const MARGIN = 36;
const FONT_SIZE = 13;
const MIN_POINT_COUNT = 3;

export function renderScatterPlot(senses) {
  const points = senses
    .flatMap((sense) => sense.synonyms.map((synonym) => ({ ...synonym, fill: getSenseColour(sense.number) })))
    .filter(({ x }) => x !== null)
    .sort((a, b) => a.rank - b.rank);
  if (points.length < MIN_POINT_COUNT) return null;
  for (const axis of ["x", "y"]) {
    const values = points.map((point) => point[axis]);
    const [minimum, maximum] = [Math.min(...values), Math.max(...values)];
    points.forEach(
      (point) =>
        (point[axis] = MARGIN + ((SIZE[axis] - 2 * MARGIN) * (point[axis] - minimum)) / (maximum - minimum || 1)),
    );
  }
  const allocateBox = createBoxAllocator(SIZE.x, SIZE.y);
  points.forEach(({ x, y }) => allocateBox(x - 3, y - 3, 6, 6));
  const renderPoint = ({ x, y, word, spelling, fill }) => {
    const width = measureText(spelling, FONT_SIZE);
    const corners = [
      [x - width / 2, y - 21],
      [x - width / 2, y + 6],
      [x + 6, y - 7],
      [x - 6 - width, y - 7],
    ];
    const corner = corners.find(([left, top]) => allocateBox(left, top, width, FONT_SIZE + 2));
    return svg.a(
      { href: source.hasEntry(word) && formatEntryAddress(word), tabindex: -1, fill },
      svg.title(spelling),
      svg.circle({ cx: x, cy: y, r: 3.5 }),
      corner && svg.text({ x: corner[0], y: corner[1] + FONT_SIZE - 1, "font-size": FONT_SIZE }, spelling),
    );
  };
  return renderSection(
    t("Synonym space"),
    html.figure(
      { lang: "ja" },
      svg.svg(
        { viewBox: `0 0 ${SIZE.x} ${SIZE.y}`, role: "img", "aria-label": t("Synonym space") },
        points.map(renderPoint),
      ),
      html.figcaption({ class: "muted" }, t("Synonyms on the first two principal components, coloured by sense.")),
    ),
  );
}
