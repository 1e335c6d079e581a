// Japanese for the About view and its glossary. Model-written.

export default {
  "About these results": "この結果について", "Corpus": "コーパス", "Corrections at the run": "実行時の修正数", "Found": "抽出結果",
  "How to cite": "引用のしかた", "Input": "入力", "Map quality": "マップの品質", "Measures": "指標", "Methods": "手法", "Notices": "注意事項",
  "Other text removed": "除いた文以外の要素", "Run": "実行", "Sentences dropped": "除いた文", "Settings": "設定",
  "Tags and marks": "タグと記号", "Versions": "バージョン",
  "The methods build on these papers:": "手法は次の論文に基づきます。",
  "{sentences} distinct sentences in {files} files": "{files} ファイル、異なり {sentences} 文",
  "A program found the senses, synonyms and groups in parsed sentences. Check them against the examples, which name their sources.":
    "語義・類義語・グループは、構文解析した文からプログラムが抽出したものです。出典付きの用例で確かめてください。",
  "This snapshot holds the mapped nouns, the target verbs and their synonyms. semmap serve adds every other word, the concordance, comparisons and editing.":
    "このスナップショットは、マップ上の名詞、対象の動詞とその類義語を収めています。ほかの語、用例検索、比較、編集には semmap serve を使ってください。",
  "semmap-spark {version}. Semantic map of nouns and synonyms of compound verbs, from {inputs} ({sentences} sentences). Run {run}, {date}.":
    "semmap-spark {version}．{inputs}（{sentences} 文）に基づく名詞の意味マップと複合動詞の類義表現．実行 {run}，{date}．",
  "semmap-spark {version}. Semantic map of nouns, from {inputs}. Run {run}, {date}.":
    "semmap-spark {version}．{inputs} に基づく名詞の意味マップ．実行 {run}，{date}．",

  "Occurrences in the corpus. A repeated sentence counts once.": "コーパス中の出現数。重複する文は一度だけ数えます。",
  "How strongly two words go together, whatever the corpus's size: 14 + log₂(2 f(a, b) / (f(a) + f(b))). One point less is half as often.":
    "コーパスの規模によらない二語の結びつきの強さ。14 + log₂(2 f(a, b) / (f(a) + f(b)))。1 下がると共起は半分です。",
  "Occurrences in a sub-corpus for each million of its words that can be looked up.": "サブコーパス中の、検索できる語百万語あたりの出現数。",
  "The part of a word's occurrences that each sense has. A common word's are from a sample.": "出現のうち各語義が占める割合。高頻度語では標本から求めます。",
  "The model's estimate that a synonym is right. The phrases beside it are arguments that both verbs take.":
    "類義語が正しいという、モデルによる見込み。横の句は両方の動詞がとる項です。",
  "How alike two nouns' contexts are, from 0 to 1.": "二つの名詞の文脈が似ている度合い（0〜1）。",
  "The patterns that show one noun to be broader than another, such as XなどのY, and how often they match.":
    "上位・下位関係を示す「XなどのY」のようなパターンと、その一致数。",
  "The strength of the evidence that a keyword is commoner in one sub-corpus than in the other.": "特徴語が一方のサブコーパスに多いという証拠の強さ。",
  "log₂ of the ratio of a keyword's two rates.": "特徴語の二つの出現率の比の log₂。",
  "Nouns that lie close occur with the same words. Darker cells are further from their neighbours.":
    "近くにある名詞は同じ語と共起します。濃いセルほど隣のセルから離れています。",
  "The mean distance from a noun to its cell. Lower is better.": "名詞とそのセルの平均距離。小さいほど良好です。",
  "The share of nouns whose two best cells are not adjacent. Lower is better.": "最も近い二つのセルが隣接しない名詞の割合。小さいほど良好です。",
  "The share of a noun's nearest nouns that are also nearest on the map.": "名詞の近傍のうち、マップ上でも近傍であるものの割合。",

  "The modifier states what the noun consists of: うれしい思い.": "名詞の内容を表す修飾語（うれしい思い）。",
  "The modifier says whose it is: 母の思い.": "持ち主を表す修飾語（母の思い）。",
  "The modifier gives an outward property: 赤いリンゴ.": "外面的な性質を表す修飾語（赤いリンゴ）。",
  "The modifier is a word of this kind, so it states no content.": "この種類の語であるため、内容を表さない修飾語。",
  "The modifier stands in some other relation to the noun: 池の面.": "名詞とそのほかの関係にある修飾語（池の面）。",
  "The modifier has too few occurrences to be classified.": "出現が少なく、分類できない修飾語。",
  "An editor excluded the modifier. The next run leaves it out of the noun's position.": "編集者が除外した修飾語。次回の実行から名詞の配置に使いません。",
  "An editor's judgement of a sense or a synonym.": "語義や類義語に対する編集者の判定。",
  "An editor accepted or added this.": "編集者が採用または追加したもの。",
  "The noun has too few contexts for a group.": "文脈が少なく、グループに入らない名詞。",
  "Senses of one noun, placed separately on the map.": "マップ上に別々に置かれた、一つの名詞の語義。",
  "Typical fillers of a case in a frame.": "格フレームで、その格に入る典型的な語。",
  "Stands for the headword.": "見出し語の代わり。",
};
