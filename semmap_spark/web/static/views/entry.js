// The views of a word's entry, with the map or the verb list beside it.

import { getLimit } from "semmap/components/collocations.js";
import { formatAddress, saveViewState } from "semmap/core/address.js";
import { overview, source } from "semmap/core/store.js";
import { mapPane } from "semmap/map/pane.js";
import { renderGroup, renderGroups } from "semmap/views/groups.js";
import { renderNoun } from "semmap/views/noun.js";
import { renderMissingWord } from "semmap/views/search.js";
import { verbList } from "semmap/views/verb-list.js";
import { renderVerb } from "semmap/views/verb.js";

let lastVerb; // which the Verbs tab returns to

async function showEntry(kind, word, parameters) {
  let entry;
  try {
    const subcorpus = overview.subcorpora.length > 0 && parameters.subcorpus;
    entry = await source.request("entry", { word, kind, subcorpus, limit: getLimit(parameters) });
  } catch (error) {
    if (error.status === 404) return renderMissingWord(word, error.message);
    throw error;
  }
  if (entry.kind === "verb") {
    if (overview.verbsByWord.has(entry.word)) lastVerb = entry.word;
    verbList.select(entry.word);
    return {
      tab: "verb",
      content: renderVerb(entry, parameters),
      pane: overview.verbs.length > 0 ? verbList : undefined,
    };
  }
  mapPane.select({ entry });
  return {
    tab: "noun",
    content: renderNoun(entry, parameters),
    pane: entry.place || entry.estimated_place ? mapPane : undefined,
  };
}

export const showWord = ([word = ""], parameters) => showEntry("word", word, parameters);

export function showVerbs([word], parameters) {
  if (word) return showEntry("verb", word, parameters);
  const commonest = overview.verbs.toSorted((a, b) => b.occurrence_count - a.occurrence_count)[0];
  saveViewState({ scrollY: 0 });
  return { redirect: commonest ? formatAddress(["verb", lastVerb ?? commonest.word], parameters) : "#about" };
}

export function showNouns([word], parameters) {
  if (word) return showEntry("noun", word, parameters);
  if (overview.map.nouns.length === 0) return { redirect: "#about" };
  const group = overview.groupsByNumber.get(Number(parameters.group));
  mapPane.select({ group });
  return { tab: "noun", content: group ? renderGroup(group) : renderGroups(), pane: mapPane, showsPane: true };
}
