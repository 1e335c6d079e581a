// Copying as plain text and as HTML at once.

import { showToast } from "semmap/components/toast.js";
import { html } from "semmap/core/dom.js";
import { t } from "semmap/core/i18n.js";

async function copyOutline(outline) {
  const lines = [...outline.children].map((line) => (line.matches("h2") ? "\n" : "") + line.textContent);
  const contents = { "text/plain": lines.join("\n"), "text/html": outline.outerHTML };
  await navigator.clipboard.write([new ClipboardItem(contents)]);
  showToast(t("Copied as text and HTML."));
}

/** `buildOutline()` returns an element with a child for each line. */
export const renderCopyButton = (label, buildOutline) =>
  html.button({ onclick: () => copyOutline(buildOutline()).catch((error) => showToast(error.message)) }, label);
