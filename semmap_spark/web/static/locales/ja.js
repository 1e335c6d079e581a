// The Japanese interface, by English message. Model-written.

import explanations from "semmap/locales/ja-explanations.js";
import terms from "semmap/locales/ja-terms.js";

const navigation = {
  "About": "概要", "Compare": "比較", "Concordance": "用例検索", "Edits": "編集履歴", "Noun map": "名詞マップ",
  "Sub-corpora": "サブコーパス", "Verbs": "複合動詞", "Views": "画面",
  "Did you mean": "もしかして", "Find a word": "語を検索", "Skip to the entry": "項目へ移動",
  "No entry has this form.": "この形の項目はありません。",
  "This cannot be shown": "表示できません",
  "The server does not answer. Start semmap serve again.": "サーバーが応答しません。semmap serve を起動し直してください。",
  "This snapshot has no entry for it. semmap serve opens any word, in any form.":
    "このスナップショットには未収録です。semmap serve なら、すべての語を活用形からも引けます。",
  "This view needs all the results. Open them with semmap serve.": "この画面には全データが必要です。semmap serve で開いてください。",
  "Sub-corpora need semmap serve, and a run with --group-by.": "サブコーパスには semmap serve と、--group-by を付けた実行が必要です。",
  "By frequency": "頻度順", "By reading": "五十音順", "Filter the verbs": "動詞を絞り込む", "First verb": "前項動詞", "Second verb": "後項動詞",
  "{count} of {total} verbs": "{count} / {total} 語",
};

const entries = {
  "Also matches": "ほかの候補", "Antonyms": "対義語", "Arguments": "項", "Broader nouns": "上位語", "Cases": "格",
  "Collocations": "コロケーション", "Compare two": "二つを比較", "Confidence": "確信度", "Copy": "コピー", "Count": "頻度",
  "Evidence": "根拠", "Example": "用例", "Examples": "用例", "Forms": "形", "Frames": "格フレーム", "Frequency": "頻度",
  "Group": "グループ", "Headword": "見出し語", "More examples": "ほかの用例", "Narrower nouns": "下位語", "Nearest nouns": "近い名詞",
  "Noun": "名詞", "Per million": "百万語あたり", "Print": "印刷", "Profile": "用法の傾向", "Sense": "語義", "Sense shares": "語義の割合",
  "Senses": "語義", "Shared modifiers": "共通の修飾語", "Show more": "さらに表示", "Show the sentences": "用例を表示",
  "Similarity": "類似度", "Spellings": "表記", "Sub-corpus": "サブコーパス", "Synonym of": "この語を類義語とする動詞",
  "Synonym space": "類義語の分布", "Synonyms": "類義語", "Verb": "動詞", "Whole corpus": "コーパス全体", "Word": "語",
  "Arguments that both verbs take": "両方の動詞がとる項",
  "Copied as text and HTML.": "テキストと HTML でコピーしました。",
  "List the compounds with this verb": "この動詞を含む複合動詞の一覧",
  "Not on the map; it would lie in": "マップ外。推定位置は",
  "Synonyms on the first two principal components, coloured by sense.": "第1・第2主成分による類義語の配置。色は語義を表します。",
  "The senses' counts are from a sample of {count} occurrences.": "語義ごとの頻度は、標本 {count} 例での値です。",
  "This word is too rare for a full entry. These are its pairs with commoner words.": "低頻度語のため、より高頻度の語との組だけを示します。",
};

const map = {
  "All groups": "全グループ", "Also in this group": "このグループにも属する名詞", "Sparse nouns": "文脈の少ない名詞",
  "Typical modifiers": "典型的な修飾語", "Whole map": "全体表示", "Zoom in": "拡大", "Zoom out": "縮小",
  "Choose a group, or a noun on the map. Zoom in to see more nouns.": "グループか、マップ上の名詞を選んでください。拡大すると名詞が増えます。",
  "The noun map. Arrow keys pan; plus and minus zoom.": "名詞マップ。矢印キーで移動、＋と－で拡大・縮小します。",
  "{count} nouns": "名詞 {count} 語",
  "{nouns} nouns in {groups} groups": "名詞 {nouns} 語・{groups} グループ",
  "† in two groups, * sparse": "† 二つのグループに所属　* 文脈が少ない",
  "† marks a noun that is in two groups.": "† は二つのグループに属する名詞です。",
};

const concordance = {
  "All": "すべて", "Best examples first": "用例に適した順", "By left context": "左文脈順", "By right context": "右文脈順", "By source": "出典順",
  "Collocate": "共起語", "Next": "次へ", "Order": "並び順", "Previous": "前へ", "Relation": "関係", "Spelling": "表記", "Voice": "態",
  "Remove this filter": "この条件を外す",
  "From a fixed random sample of {sample_size} of {word_count} occurrences.": "全 {word_count} 例から無作為に抽出した {sample_size} 例が対象です。",
  "{count} lines": "{count} 件",
  "{first}–{last} of {count}": "{count} 件中 {first}–{last}",
};

const comparisons = {
  "A word to compare": "比較する語", "Compare two words": "二語の比較", "Compared with": "比較対象", "First word": "一つ目の語",
  "Keywords": "特徴語", "Log ratio": "対数比", "Log-likelihood": "対数尤度比", "None": "なし", "Only with {name}": "{name} のみ",
  "Second word": "二つ目の語", "Shared": "共通", "The rest of the corpus": "それ以外の全体",
  "Each cell is a count, with its logDice in brackets. “Only” means that the other pair is not in the concordance.":
    "数値は頻度、括弧内は logDice です。「のみ」は、もう一方の用例に現れない組です。",
};

const editing = {
  "A new sense": "新しい語義", "Accept {word}": "{word}を採用", "Accepted": "採用済み", "Add a sense": "語義を追加",
  "Add a synonym": "類義語を追加", "Add an antonym": "対義語を追加", "Add an example": "用例を追加", "Cancel": "キャンセル",
  "Label": "判定", "Make it a synonym": "類義語にする", "Make it an antonym": "対義語にする", "Merge": "統合",
  "Merge into {sense}": "{sense} に統合", "Move to a new sense": "新しい語義へ移動", "Move to a sense": "語義へ移動",
  "Move to {sense}": "{sense} へ移動", "Move {word}": "{word}を移動", "Name": "名前", "Name sense {sense}": "語義 {sense} の名前",
  "Name the group": "グループの名前", "No label": "判定なし", "Reject {word}": "{word}を除外", "Rename": "名前を変更",
  "Restore {word}": "{word}を戻す", "Save": "保存", "Saved.": "保存しました。", "Sentence": "文", "Source": "出典", "Split": "分割",
  "Split sense {sense}": "語義 {sense} を分割", "Strike out {word}": "{word}を除外", "Undo": "元に戻す", "Undone.": "元に戻しました。",
  "Use as examples": "用例に採用", "Word or phrase": "語または句", "the example": "用例", "{count} selected": "{count} 件を選択中",
  "Saving…": "保存しています…", "History": "履歴", "Redo": "やり直す", "Time": "日時", "Change": "変更", "Undoes edit {number}": "編集 {number} の取り消し",
  "There are no edits yet. Make them in an entry.": "編集はまだありません。項目の画面で編集できます。",
  "These results are read-only.": "この結果は読み取り専用です。",
  "Arguments that move to the new sense": "新しい語義へ移す項",
  "Sentences that move to the new sense": "新しい語義へ移す文",
  "This entry changed in another tab or run, so nothing was saved. It is shown as it is now.":
    "別のタブまたは実行でこの項目が変わったため、保存しませんでした。最新の内容を表示しています。",
};

export default { ...terms, ...explanations, ...navigation, ...entries, ...map, ...concordance, ...comparisons, ...editing };
