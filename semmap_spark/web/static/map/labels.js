// The map's labels, in pixels. They keep their size, and the commonest that fit are drawn.

import { formatEntryAddress } from "semmap/components/links.js";
import { formatAddress } from "semmap/core/address.js";
import { createBoxAllocator, measureText } from "semmap/core/boxes.js";
import { svg } from "semmap/core/dom.js";
import { overview } from "semmap/core/store.js";
import { formatPointLabel, getCentre, isMember } from "semmap/map/geometry.js";

const FONT_SIZE = 13;
const LINE_HEIGHT = 18;
const MAX_LABEL_LENGTH = 16;
const MIN_WIDTH_FOR_NAMES = 640; // pixels; a narrower map shows the groups' numbers alone
// In half widths and in lines, nearest first.
const SHIFTS = [0, 1, -1, 2, -2, 3, -3, 4, -4]
  .flatMap((down) => [0, 1, -1, 2, -2].map((right) => [right, down]))
  .sort((a, b) => Math.hypot(...a) - Math.hypot(...b));

const shortenText = (text) =>
  [...text].length > MAX_LABEL_LENGTH ? `${[...text].slice(0, MAX_LABEL_LENGTH).join("")}…` : text;

/** Returns each group's cell that is nearest to its centroid. */
export function listGroupAnchors(cells) {
  return [
    ...Map.groupBy(
      cells.filter((cell) => overview.groupsByNumber.has(cell.group)),
      (cell) => cell.group,
    ).values(),
  ].map((members) => {
    const [x, y] = ["x", "y"].map(
      (axis) => members.reduce((sum, cell) => sum + getCentre(cell)[axis], 0) / members.length,
    );
    const getDistance = (cell) => Math.hypot(getCentre(cell).x - x, getCentre(cell).y - y);
    return members.reduce((nearest, cell) => (getDistance(cell) < getDistance(nearest) ? cell : nearest));
  });
}

/** `viewport` has `width`, `height`, `scale` (pixels for a cell) and `project(cell)`. */
export function renderLabels(viewport, { selectedPoints, group, anchors }) {
  const allocateBox = createBoxAllocator(viewport.width, viewport.height);

  function renderLabel(cell, text, className, getAddress) {
    const { x, y } = viewport.project(cell);
    if (x < 0 || y < 0 || x > viewport.width || y > viewport.height) return null;
    const isBoxed = !["noun", "other"].includes(className);
    const width = measureText(text, FONT_SIZE, isBoxed ? "bold" : "normal") + (isBoxed ? 10 : 6);
    const reach = className === "other" ? 0 : (isBoxed || group ? 2 : 0) + (0.6 * viewport.scale) / LINE_HEIGHT;
    const corner = SHIFTS.values()
      .filter((shift) => Math.hypot(...shift) <= reach)
      .map(([right, down]) => [
        Math.min(Math.max(x + ((right - 1) * width) / 2, 0), viewport.width - width),
        Math.min(Math.max(y + (down - 0.5) * LINE_HEIGHT, 0), viewport.height - LINE_HEIGHT),
      ])
      .find(([left, top]) => allocateBox(left, top, width, LINE_HEIGHT));
    return (
      corner &&
      svg.a(
        { class: className, href: getAddress(), tabindex: -1 },
        svg.rect({ x: corner[0], y: corner[1], width, height: LINE_HEIGHT, rx: 4 }),
        svg.text({ x: corner[0] + width / 2, y: corner[1] + FONT_SIZE + 0.5, "font-size": FONT_SIZE }, text),
      )
    );
  }

  const renderPoint = (point, className) =>
    renderLabel(point, shortenText(formatPointLabel(point)), className, () => formatEntryAddress(point.noun));
  const renderGroupName = (cell) => {
    const name = viewport.width >= MIN_WIDTH_FOR_NAMES ? overview.groupsByNumber.get(cell.group).name : "";
    return renderLabel(cell, shortenText(`${cell.group} ${name}`.trim()), "group-name", () =>
      formatAddress(["noun"], { group: cell.group }),
    );
  };
  const points = overview.map.points.filter((point) => !selectedPoints.includes(point));
  return [
    selectedPoints.map((point) => renderPoint(point, point.isEstimate ? "estimate" : "selected")),
    anchors.map(renderGroupName),
    points.filter((point) => !group || isMember(point, group)).map((point) => renderPoint(point, "noun")),
    group && points.filter((point) => !isMember(point, group)).map((point) => renderPoint(point, "other")),
  ];
}
