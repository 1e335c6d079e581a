// A short message at the bottom of the window.

import { html, setChildren } from "semmap/core/dom.js";

const TOAST_TIMEOUT_MS = 10_000;
export const toast = html.div({ id: "toast", role: "status" });
let timer;

export function showToast(...children) {
  setChildren(toast, children);
  clearTimeout(timer);
  timer = setTimeout(() => setChildren(toast), TOAST_TIMEOUT_MS);
}
