// The entry point: builds the page, and starts the router.

import { header } from "semmap/components/header.js";
import { toast } from "semmap/components/toast.js";
import { language } from "semmap/core/i18n.js";
import { main, refreshPage, startRouter } from "semmap/core/router.js";
import { isSnapshot, loadOverview, overview, source } from "semmap/core/store.js";
import { showAbout } from "semmap/views/about.js";
import { showComparison } from "semmap/views/compare.js";
import { showConcordance } from "semmap/views/concordance.js";
import { showEdits } from "semmap/views/edits.js";
import { showNouns, showVerbs, showWord } from "semmap/views/entry.js";
import { showSearch } from "semmap/views/search.js";
import { showSubcorpora } from "semmap/views/subcorpora.js";

const POLL_INTERVAL_MS = 3000;

/** Shows the edits of another tab and the results of a new run, unless the user is choosing or typing. */
async function pollServer() {
  const status = await source.request("status").catch(() => overview);
  const isBusy = document.querySelector("dialog[open], :popover-open, article input:is(:checked, :focus)");
  if (status.revision !== overview.revision && !isBusy) await refreshPage();
}

document.documentElement.lang = language;
await loadOverview().catch((error) => {
  document.body.append(error.message);
  throw error;
});
document.body.append(header, main, toast);
startRouter({
  "": overview.map.nouns.length > 0 ? showNouns : showVerbs,
  noun: showNouns,
  verb: showVerbs,
  word: showWord,
  search: showSearch,
  concordance: showConcordance,
  compare: showComparison,
  subcorpora: showSubcorpora,
  edits: showEdits,
  about: showAbout,
});
if (!isSnapshot) {
  setInterval(() => document.hidden || pollServer(), POLL_INTERVAL_MS);
  addEventListener("focus", pollServer);
}
