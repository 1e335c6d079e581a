// The source of the data, and the overview of the results that every view uses.

import * as server from "semmap/sources/server.js";
import * as snapshot from "semmap/sources/snapshot.js";

export const isSnapshot = snapshot.isPresent;
export const source = isSnapshot ? snapshot : server;
export let overview;

const indexBy = (rows, key) => new Map(rows.map((row) => [row[key], row]));

export async function loadOverview() {
  const data = await source.request("overview");
  const groupings = data.has_concordance ? Object.entries(data.record.groupings ?? {}) : [];
  overview = {
    ...data,
    verbsByWord: indexBy(data.verbs, "word"),
    partsByWord: indexBy(data.parts, "word"),
    nounsByWord: indexBy(data.map.nouns, "noun"),
    groupsByNumber: indexBy([...data.map.groups, ...data.map.subgroups], "group"),
    subcorpora: groupings.flatMap(([field, values]) => values.map((value) => `${field}=${value}`)),
  };
}
