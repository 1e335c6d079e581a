// The pane with the noun map. Its camera is a centre and a zoom, where 1 fits the whole map.

import { formatAddress, navigate } from "semmap/core/address.js";
import { html, setChildren, svg } from "semmap/core/dom.js";
import { t } from "semmap/core/i18n.js";
import { scheduleSave } from "semmap/core/router.js";
import { overview } from "semmap/core/store.js";
import { listCells, renderCells, renderHighlight } from "semmap/map/cells.js";
import { getBounds, getCentre, isMember } from "semmap/map/geometry.js";
import { ZOOM_STEP, addGestures } from "semmap/map/gestures.js";
import { listGroupAnchors, renderLabels } from "semmap/map/labels.js";

const NOUN_SCALE = 30; // pixels for a cell, at which a chosen noun is shown
const MAX_SCALE = 260;
const MAX_ZOOM_WITH_NAMES = 1.8;
const PRINT_SIZE = { width: 900, height: 800 };

const [cellLayer, highlightLayer, labelLayer] = [svg.g(), svg.g({ class: "highlight" }), svg.g({ class: "labels" })];
const grid = svg.g(cellLayer, highlightLayer);
const image = svg.svg({ lang: "ja", "aria-hidden": "true" }, grid, labelLayer);
const frame = html.div(
  {
    class: "frame",
    tabindex: 0,
    role: "application",
    "aria-label": t("The noun map. Arrow keys pan; plus and minus zoom."),
  },
  image,
);
let drawnMap, cells, anchors, bounds; // of the results
let camera, selection, selectedPoints, frameRequest, isPrinting;

const clamp = (value, minimum, maximum) => Math.min(Math.max(value, minimum), maximum);
const getSize = () => (isPrinting ? PRINT_SIZE : { width: frame.clientWidth, height: frame.clientHeight });
const getFitScale = (box) => Math.min(getSize().width / box.width, getSize().height / box.height);

/** Returns the viewport of `view`, a camera, moved so that it shows no more margin than it must. */
function createViewport(view) {
  const [{ width, height }, scale] = [getSize(), getFitScale(bounds) * view.zoom];
  const [slackX, slackY] = [bounds.width - width / scale, bounds.height - height / scale].map((slack) =>
    Math.max(slack / 2, 0),
  );
  const [x, y] = [
    clamp(view.x, bounds.x - slackX, bounds.x + slackX),
    clamp(view.y, bounds.y - slackY, bounds.y + slackY),
  ];
  const project = (cell) => ({
    x: (getCentre(cell).x - x) * scale + width / 2,
    y: (getCentre(cell).y - y) * scale + height / 2,
  });
  return { x, y, width, height, scale, project };
}

function drawMap() {
  if (!camera || !getSize().width) return;
  const view = isPrinting ? { ...camera, zoom: 1 } : camera;
  const viewport = createViewport(view);
  const origin = viewport.project({ row: 0, column: 0 });
  image.setAttribute("viewBox", `0 0 ${viewport.width} ${viewport.height}`);
  grid.setAttribute("transform", `translate(${origin.x} ${origin.y}) scale(${viewport.scale})`);
  const hasNames = view.zoom < MAX_ZOOM_WITH_NAMES && !selection.group;
  setChildren(
    labelLayer,
    renderLabels(viewport, { selectedPoints, group: selection.group, anchors: hasNames ? anchors : [] }),
  );
}

function moveCamera(changes) {
  camera = { ...camera, ...changes };
  camera.zoom = clamp(camera.zoom, 1, Math.max(1, MAX_SCALE / getFitScale(bounds)));
  cancelAnimationFrame(frameRequest);
  frameRequest = requestAnimationFrame(drawMap);
  scheduleSave();
}

const controls = {
  fit: () => moveCamera({ x: bounds.x, y: bounds.y, zoom: 1 }),
  pan(right, down) {
    const { x, y, scale } = createViewport(camera);
    moveCamera({ x: x + right / scale, y: y + down / scale });
  },
  zoom(factor, clientX, clientY) {
    const [box, before] = [frame.getBoundingClientRect(), createViewport(camera)];
    moveCamera({ x: before.x, y: before.y, zoom: camera.zoom * factor });
    const shift = 1 / before.scale - 1 / createViewport(camera).scale;
    if (clientX === undefined) return;
    moveCamera({
      x: before.x + (clientX - box.x - box.width / 2) * shift,
      y: before.y + (clientY - box.y - box.height / 2) * shift,
    });
  },
};

function listSelectedPoints({ word, spelling, estimated_place: estimate } = {}) {
  const points = overview.map.points.filter((point) => point.noun === word);
  return points.length === 0 && estimate
    ? [{ noun: word, spelling, row: estimate.row, column: estimate.column, isEstimate: true }]
    : points;
}

/** Brings the selection into view. The map stays still for a noun that was clicked on it. */
function revealSelection() {
  const targets = selection.group ? cells.filter((cell) => isMember(cell, selection.group)) : selectedPoints;
  if (targets.length === 0) return controls.fit();
  if (!selection.group && labelLayer.matches(":hover")) return moveCamera({});
  const box = getBounds(targets, 3);
  moveCamera({
    x: box.x,
    y: box.y,
    zoom: Math.min(getFitScale(box), selection.group ? 2 * NOUN_SCALE : NOUN_SCALE) / getFitScale(bounds),
  });
}

function setPrinting(value) {
  isPrinting = value;
  drawMap();
}

addGestures(frame, controls);
new ResizeObserver(drawMap).observe(frame);
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
matchMedia("print").addEventListener("change", ({ matches }) => setPrinting(matches));
cellLayer.addEventListener(
  "click",
  ({ target }) => Number(target.dataset.group) && navigate(formatAddress(["noun"], { group: target.dataset.group })),
);

const renderButton = (text, label, onclick) => html.button({ "aria-label": label, title: label, onclick }, text);

export const mapPane = {
  element: html.aside(
    { class: "map", "aria-label": t("Noun map") },
    frame,
    html.div(
      { class: "toolbar" },
      renderButton("+", t("Zoom in"), () => controls.zoom(ZOOM_STEP)),
      renderButton("−", t("Zoom out"), () => controls.zoom(1 / ZOOM_STEP)),
      html.button({ onclick: controls.fit }, t("Whole map")),
      html.span({ class: "muted" }, t("† in two groups, * sparse")),
    ),
  ),
  focusTarget: frame,
  select: (value) => (selection = value), // { entry } or { group }
  getState: () => ({ camera }),
  update(state) {
    if (drawnMap !== overview.map) {
      cells = listCells((drawnMap = overview.map));
      [anchors, bounds] = [listGroupAnchors(cells), getBounds(cells, 1)];
      setChildren(cellLayer, renderCells(cells));
    }
    selectedPoints = listSelectedPoints(selection.entry);
    setChildren(highlightLayer, selection.group && renderHighlight(cells, selection.group));
    if (state.camera) moveCamera(state.camera);
    else revealSelection();
    drawMap();
  },
};
