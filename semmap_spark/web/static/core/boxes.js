// Placing labels so that they overlap neither each other nor the edge.

const CELL_SIZE = 3; // pixels
const context = new OffscreenCanvas(1, 1).getContext("2d");
const widths = new Map();

export function measureText(text, size, weight = "normal") {
  const key = `${weight} ${size} ${text}`;
  if (!widths.has(key)) {
    context.font = `${weight} ${size}px ${getComputedStyle(document.body).fontFamily}`;
    widths.set(key, context.measureText(text).width);
  }
  return widths.get(key);
}

/** Returns a function that reserves a box if it is free and inside the area, and reports whether it did. */
export function createBoxAllocator(areaWidth, areaHeight) {
  const rows = Array.from(
    { length: Math.ceil(areaHeight / CELL_SIZE) + 1 },
    () => new Uint8Array(Math.ceil(areaWidth / CELL_SIZE) + 1),
  );
  return (left, top, width, height) => {
    if (left < 0 || top < 0 || left + width > areaWidth || top + height > areaHeight) return false;
    const [start, end, firstRow, endRow] = [left, left + width, top, top + height].map((pixels) =>
      Math.round(pixels / CELL_SIZE),
    );
    const coveredRows = rows.slice(firstRow, endRow);
    if (coveredRows.some((row) => row.subarray(start, end).includes(1))) return false;
    coveredRows.forEach((row) => row.fill(1, start, end));
    return true;
  };
}
