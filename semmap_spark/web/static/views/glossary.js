// What each measure and tag means.

import { t } from "semmap/core/i18n.js";

export const listMeasures = () => [
  [t("Count"), t("Occurrences in the corpus. A repeated sentence counts once.")],
  [
    "logDice",
    t(
      "How strongly two words go together, whatever the corpus's size: 14 + log₂(2 f(a, b) / (f(a) + f(b))). One point less is half as often.",
    ),
  ],
  [t("Per million"), t("Occurrences in a sub-corpus for each million of its words that can be looked up.")],
  [t("Sense shares"), t("The part of a word's occurrences that each sense has. A common word's are from a sample.")],
  [
    t("Confidence"),
    t("The model's estimate that a synonym is right. The phrases beside it are arguments that both verbs take."),
  ],
  [t("Similarity"), t("How alike two nouns' contexts are, from 0 to 1.")],
  [
    t("Evidence"),
    t("The patterns that show one noun to be broader than another, such as XなどのY, and how often they match."),
  ],
  [
    t("Log-likelihood"),
    t("The strength of the evidence that a keyword is commoner in one sub-corpus than in the other."),
  ],
  [t("Log ratio"), t("log₂ of the ratio of a keyword's two rates.")],
  [t("Noun map"), t("Nouns that lie close occur with the same words. Darker cells are further from their neighbours.")],
  [t("quantisation error"), t("The mean distance from a noun to its cell. Lower is better.")],
  [t("topographic error"), t("The share of nouns whose two best cells are not adjacent. Lower is better.")],
  [t("neighbour preservation"), t("The share of a noun's nearest nouns that are also nearest on the map.")],
];

export const listTags = () => [
  [t("content"), t("The modifier states what the noun consists of: うれしい思い.")],
  [t("possessor"), t("The modifier says whose it is: 母の思い.")],
  [t("attribute"), t("The modifier gives an outward property: 赤いリンゴ.")],
  [
    ["name", "pronoun", "number"].map((tag) => t(tag)).join(", "),
    t("The modifier is a word of this kind, so it states no content."),
  ],
  [t("other"), t("The modifier stands in some other relation to the noun: 池の面.")],
  [t("too rare to judge"), t("The modifier has too few occurrences to be classified.")],
  [t("struck out"), t("An editor excluded the modifier. The next run leaves it out of the noun's position.")],
  [
    ["known sense", "new sense", "unsuitable"].map((tag) => t(tag)).join(", "),
    t("An editor's judgement of a sense or a synonym."),
  ],
  ["✓", t("An editor accepted or added this.")],
  ["†", t("† marks a noun that is in two groups.")],
  [`* ${t("sparse")}`, t("The noun has too few contexts for a group.")],
  ["面₁ 面₂", t("Senses of one noun, placed separately on the map.")],
  ["〈…〉", t("Typical fillers of a case in a frame.")],
  ["〜", t("Stands for the headword.")],
];
