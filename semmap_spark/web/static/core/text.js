// Normalising typed text, for filters and completions.

export const cleanText = (text) => text.normalize("NFKC").replace(/[\p{C}\p{Z}]/gu, "");
export const toHiragana = (text) => text.replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60));
