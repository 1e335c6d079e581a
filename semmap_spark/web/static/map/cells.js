// The map's cells and the borders of its groups, as SVG paths in grid units.

import { svg } from "semmap/core/dom.js";
import { formatCorner, getGroupColour, isMember } from "semmap/map/geometry.js";

const SHADE_COUNT = 6;
const formatHexagon = (cell) => `M${[0, 1, 2, 3, 4, 5].map((corner) => formatCorner(cell, corner)).join("L")}Z`;

/** Returns the cells of `map` with their rows and columns. */
export function listCells(map) {
  const side = Math.round(Math.sqrt(map.cells.length));
  return map.cells.map((cell, index) => ({ ...cell, row: Math.floor(index / side), column: index % side }));
}

/** Returns a path of the edges between cells for which `getKey` differs. */
function formatBorders(cells, getKey) {
  const side = cells.at(-1).row + 1;
  return cells
    .flatMap((cell) =>
      [
        [0, 1],
        [1, cell.row % 2],
        [1, (cell.row % 2) - 1],
      ].map(([down, right], edge) => {
        const column = cell.column + right;
        const other = column >= 0 && column < side && cells[(cell.row + down) * side + column];
        return other && getKey(other) !== getKey(cell)
          ? `M${formatCorner(cell, edge)}L${formatCorner(cell, edge + 1)}`
          : "";
      }),
    )
    .join("");
}

export function renderCells(cells) {
  const maxDistance = cells.reduce((maximum, cell) => Math.max(maximum, cell.distance), 0) || 1;
  const getColour = (cell) =>
    getGroupColour(cell.group, 94 - 3 * Math.round((SHADE_COUNT * cell.distance) / maxDistance));
  return [
    [...Map.groupBy(cells, getColour)].map(([colour, members]) =>
      svg.path({
        class: "cells",
        d: members.map(formatHexagon).join(""),
        fill: colour,
        stroke: colour,
        "data-group": members[0].group,
      }),
    ),
    svg.path({ class: "subgroup-border", d: formatBorders(cells, (cell) => cell.subgroup) }),
    svg.path({ class: "group-border", d: formatBorders(cells, (cell) => cell.group) }),
  ];
}

/** Fades the cells outside `group`, and outlines it. */
export const renderHighlight = (cells, group) => [
  svg.path({
    class: "faded",
    d: cells
      .filter((cell) => !isMember(cell, group))
      .map(formatHexagon)
      .join(""),
  }),
  svg.path({ class: "outline", d: formatBorders(cells, (cell) => isMember(cell, group)) }),
];
