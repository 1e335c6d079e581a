// Answers from the blocks that export/report.py embeds in report.html.

import { t } from "semmap/core/i18n.js";
import { cleanText, toHiragana } from "semmap/core/text.js";

const MAX_COMPLETIONS = 10;

async function decodeBlock(name) {
  const { body } = await fetch(`data:;base64,${document.getElementById(`data-${name}`).textContent}`);
  return new Response(body.pipeThrough(new DecompressionStream("gzip"))).json();
}

export const isPresent = document.getElementById("data-index") !== null;
const index = isPresent ? await decodeBlock("index") : { words: [], matches: {} };
const rows = new Map(index.words.map((row, position) => [row.word, { ...row, position }]));
const matches = new Map(Object.entries(index.matches)); // what a look-up of each spelling gives

export const hasEntry = (word) => rows.has(word);

const getRow = (word) => rows.get(word) ?? { word, spelling: word };

/** Completes the longest possible start of `text`, so that an inflected form offers its verb. */
function listCompletions(text) {
  for (let prefix = text; prefix; prefix = prefix.slice(0, -1)) {
    const starts = [prefix, toHiragana(prefix)];
    const spellings = [...matches.keys()].filter((key) => starts.some((start) => key.startsWith(start)));
    const words = new Set(spellings.flatMap((key) => matches.get(key)).filter(hasEntry));
    if (words.size) return [...words].map(getRow).sort((a, b) => b.count - a.count);
  }
  return [];
}

const handlers = {
  overview: () => decodeBlock("overview"),

  search({ text }) {
    const words = matches.get(cleanText(text)) ?? [];
    const completions = listCompletions(cleanText(text)).filter((row) => !words.includes(row.word));
    return { matches: words.map(getRow), completions: completions.slice(0, MAX_COMPLETIONS) };
  },

  async entry({ word, kind }) {
    const isEligible = (other) => !rows.has(other) || (rows.get(other).kind === "verb") === (kind === "verb");
    const [first, ...others] = kind === "word" ? [word] : (matches.get(cleanText(word)) ?? []).filter(isEligible);
    if (!rows.has(first)) {
      throw Object.assign(
        new Error(t("This snapshot has no entry for it. semmap serve opens any word, in any form.")),
        { status: 404 },
      );
    }
    const { position } = rows.get(first);
    const shard = await decodeBlock(`entries-${Math.floor(position / index.shard_size)}`);
    return { ...shard[position % index.shard_size], other_matches: others };
  },
};

export async function request(name, parameters) {
  if (!handlers[name]) throw new Error(t("This view needs all the results. Open them with semmap serve."));
  return handlers[name](parameters);
}
