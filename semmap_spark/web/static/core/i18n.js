// The interface's language, and the formats of numbers. A message's key is its English text.

import japanese from "semmap/locales/ja.js";

export const language =
  navigator.languages.map((tag) => tag.slice(0, 2)).find((code) => ["ja", "en"].includes(code)) ?? "en";

const numberFormats = [0, 1, 2].map(
  (digits) => new Intl.NumberFormat(language, { minimumFractionDigits: digits, maximumFractionDigits: digits }),
);
const shareFormat = new Intl.NumberFormat(language, { style: "percent", roundingMode: "halfEven" });

export const formatNumber = (value, digits = 0) => numberFormats[digits].format(value);
export const formatShare = (share) => (Number.isFinite(share) ? shareFormat.format(share) : "");
export const formatTime = (time) =>
  new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
export const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Translates `message`, and replaces each {name} with `values[name]`. */
export function t(message, values = {}) {
  const template = language === "ja" && Object.hasOwn(japanese, message) ? japanese[message] : message;
  return template.replace(/\{(\w+)\}/g, (placeholder, name) => values[name]?.toLocaleString(language) ?? placeholder);
}
