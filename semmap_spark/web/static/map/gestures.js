// Dragging, pinching, the wheel and the keyboard, as calls of `pan` and `zoom`.

import { hasModifier, isTyping } from "semmap/core/dom.js";

const DRAG_THRESHOLD = 5; // pixels
const PAN_STEP = 80;
export const ZOOM_STEP = 1.5;

/** `pan(right, down)` moves the view by pixels; `zoom(factor, x, y)` keeps the client point (x, y) fixed. */
export function addGestures(element, { pan, zoom, fit }) {
  const pointers = new Map();
  let dragDistance = 0;

  element.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) dragDistance = 0;
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  });
  element.addEventListener("pointermove", ({ pointerId, buttons, clientX: x, clientY: y }) => {
    const previous = buttons && pointers.get(pointerId);
    if (!previous) return;
    pointers.set(pointerId, { x, y });
    dragDistance += Math.hypot(x - previous.x, y - previous.y);
    if (dragDistance < DRAG_THRESHOLD) return;
    element.setPointerCapture(pointerId); // only now, since it would take clicks from the labels
    const [, other] = [...pointers].find(([id]) => id !== pointerId) ?? [];
    pan((previous.x - x) / pointers.size, (previous.y - y) / pointers.size);
    if (!other) return;
    const factor = Math.hypot(x - other.x, y - other.y) / Math.hypot(previous.x - other.x, previous.y - other.y);
    if (Number.isFinite(factor)) zoom(factor, (x + other.x) / 2, (y + other.y) / 2);
  });
  for (const type of ["pointerup", "pointercancel"])
    addEventListener(type, (event) => pointers.delete(event.pointerId));
  element.addEventListener("dragstart", (event) => event.preventDefault());
  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), event.clientX, event.clientY); // a touchpad's pinch sets ctrlKey
    },
    { passive: false },
  );

  const pageKeys = {
    "+": () => zoom(ZOOM_STEP),
    "=": () => zoom(ZOOM_STEP),
    "-": () => zoom(1 / ZOOM_STEP),
    0: fit,
    m: () => element.focus(),
  };
  const mapKeys = {
    ArrowLeft: () => pan(-PAN_STEP, 0),
    ArrowRight: () => pan(PAN_STEP, 0),
    ArrowUp: () => pan(0, -PAN_STEP),
    ArrowDown: () => pan(0, PAN_STEP),
  };
  addEventListener("keydown", (event) => {
    const action = pageKeys[event.key] ?? (element.contains(event.target) && mapKeys[event.key]);
    if (!action || !element.isConnected || isTyping(event) || hasModifier(event)) return;
    event.preventDefault();
    action();
  });
}
