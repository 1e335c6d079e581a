// Sending edits and undoing them. The records are those of review/edits.py.

import { showToast } from "semmap/components/toast.js";
import { html, isTyping } from "semmap/core/dom.js";
import { t } from "semmap/core/i18n.js";
import { refreshPage } from "semmap/core/router.js";
import { overview, source } from "semmap/core/store.js";

const CONFLICT_STATUS = 409;
const undoStack = []; // the version numbers of this tab's edits
let queue = Promise.resolve();

export const getSenseReference = (sense) => sense.id ?? sense.number;
export const isEditable = () => Boolean(overview.is_writable);

/** Runs one change at a time, since each needs the revision that the last one made. Resolves to its error, if any. */
function enqueueChange(sendChange) {
  queue = queue.then(async () => {
    showToast(t("Saving…"));
    const error = await sendChange().catch((failure) => failure);
    if (error?.status === CONFLICT_STATUS)
      error.message = t("This entry changed in another tab or run, so nothing was saved. It is shown as it is now.");
    if (error) showToast(error.message);
    await refreshPage().catch(console.error);
    return error;
  });
  return queue;
}

export const undoVersion = (number) =>
  enqueueChange(async () => {
    await source.submit("undo", { number });
    if (undoStack.includes(number)) undoStack.splice(undoStack.indexOf(number), 1);
    showToast(t("Undone."));
  });

/** Applies `edits` as one undo step. */
export const applyEdits = (...edits) =>
  enqueueChange(async () => {
    const { number } = await source.submit("edits", { edits, revision: overview.revision });
    undoStack.push(number);
    showToast(t("Saved."), html.button({ onclick: () => undoVersion(number) }, t("Undo")));
  });

addEventListener("keydown", (event) => {
  if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || isTyping(event) || undoStack.length === 0) return;
  event.preventDefault();
  undoVersion(undoStack.pop());
});
