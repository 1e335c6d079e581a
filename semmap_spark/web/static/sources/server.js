// Answers from `semmap serve`. The names are the routes of web/api.py.

import { formatQuery } from "semmap/core/address.js";
import { t } from "semmap/core/i18n.js";

async function fetchJson(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error(t("The server does not answer. Start semmap serve again."));
  });
  const body = await response.json();
  if (!response.ok) throw Object.assign(new Error(body.error), { status: response.status });
  return body;
}

export const hasEntry = () => true;
export const request = (name, parameters = {}) => fetchJson(`/api/${name}?${formatQuery(parameters)}`);
export const submit = (name, body) =>
  fetchJson(`/api/${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
