// The hexagonal grid, in units of one cell's width, and what a noun's point shows.

const ROW_HEIGHT = Math.sqrt(3) / 2;
const CORNERS = [0, 1, 2, 3, 4, 5].map((corner) => {
  const angle = ((corner - 0.5) * Math.PI) / 3;
  return [Math.cos(angle) / Math.sqrt(3), Math.sin(angle) / Math.sqrt(3)];
});

export const getCentre = ({ row, column }) => ({ x: column + (row % 2) / 2, y: row * ROW_HEIGHT });

export function formatCorner(cell, corner) {
  const { x, y } = getCentre(cell);
  return `${(x + CORNERS[corner][0]).toFixed(2)},${(y + CORNERS[corner][1]).toFixed(2)}`;
}

/** Returns the centre and size of the box around `cells`, with `margin` on each side. */
export function getBounds(cells, margin) {
  const centres = cells.map(getCentre);
  const [[x, width], [y, height]] = ["x", "y"].map((axis) => {
    const values = centres.map((centre) => centre[axis]).sort((a, b) => a - b);
    return [(values[0] + values.at(-1)) / 2, values.at(-1) - values[0] + 2 * margin];
  });
  return { x, y, width, height };
}

export const getGroupColour = (group, lightness) => `hsl(${(group * 137.5) % 360} ${group ? 48 : 0}% ${lightness}%)`;

/** Whether a point or a cell belongs to a group or subgroup. A noun can be in several groups. */
export const isMember = (item, { group }) =>
  item.group === group || item.subgroup === group || Boolean(item.other_groups?.split(" ").includes(String(group)));

export function formatPointLabel({ spelling, sense, other_groups: otherGroups, sparse }) {
  const subscript = String(sense ?? "").replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[digit]);
  return spelling + subscript + (sparse ? "*" : otherGroups ? "†" : "");
}
