// Japanese for the terms that the results contain. Model-written.

export default {
  // Kinds of word
  "adverb": "副詞", "i-adjective": "形容詞", "na-adjective": "形容動詞", "name": "固有名詞", "noun": "名詞", "number": "数詞",
  "other": "その他", "pronoun": "代名詞", "verb": "動詞",
  // Families of collocations
  "adjectives": "形容詞・形容動詞", "adverbs": "副詞", "arguments": "格要素", "causative arguments": "使役の格要素",
  "clauses": "連体修飾節", "clauses with という": "「という」節", "coordinated": "並列", "modifiers with の": "「の」による修飾",
  "modifies": "修飾先", "nouns modified": "被修飾名詞", "objects with が": "対象の「が」", "passive arguments": "受身の格要素", "verbs": "動詞",
  // Tags
  "antonym": "対義語", "attribute": "属性", "compound": "複合語", "content": "内容", "known sense": "既知の語義",
  "new sense": "新しい語義", "possessor": "所有者", "sparse": "文脈が少ない", "struck out": "除外済み", "too rare to judge": "低頻度で未判定", "unsuitable": "不適",
  // A verb's profile
  "active": "能動", "causative": "使役", "compound": "複合語内", "negated": "否定", "passive": "受身", "progressive": "ている",
  // The record of a run
  "groups": "グループ", "nouns": "名詞", "senses": "語義",
  "neighbour preservation": "近傍保存率", "quantisation error": "量子化誤差", "topographic error": "位相誤差",
  "Aozora header or colophon": "青空文庫の注記・奥付", "bracketed aside": "括弧内の挿入句", "mojibake": "文字化け", "no kana": "仮名なし",
  "not Japanese": "日本語以外", "repeated": "重複", "sentence too long": "長すぎる文", "template or near-duplicate": "定型文・ほぼ重複",
  "word too long": "長すぎる語",
  // Corrections
  "add sense": "語義の追加", "example": "用例", "label": "判定", "label sense": "語義の判定", "merge": "統合", "move": "移動",
  "move argument": "項の移動", "move sentence": "文の移動", "name group": "グループの命名", "name sense": "語義の命名",
  "strike out": "修飾語の除外", "unreadable": "読めないセル", "yes": "はい", "no": "いいえ",
  // Notices
  "correction carried over": "引き継いだ修正", "correction not applied": "適用できない修正", "correction not understood": "解釈できない修正",
  "frequent compound not listed": "リストにない高頻度の複合動詞", "noun not in the corpus": "コーパスにない名詞", "noun too rare": "低頻度の名詞",
  "noun without usable modifiers": "使える修飾語のない名詞", "sense matched by words": "語の一致で対応づけた語義",
  "verb not in the corpus": "コーパスにない動詞", "verb too rare": "低頻度の動詞",
};
