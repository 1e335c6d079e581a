"""The parser: from text to dependency trees, word pairs or Arrow tables."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semmap_spark.japanese.analysis import WordPair, list_relations
from semmap_spark.japanese.morphology.dictionary import DATA_DIRECTORY, DictionaryChoice
from semmap_spark.japanese.morphology.headwords import load_headword_index
from semmap_spark.japanese.morphology.spelling import MAX_WORD_LENGTH
from semmap_spark.japanese.morphology.tokens import Tokenizer
from semmap_spark.japanese.relations.linking import link_mentions
from semmap_spark.japanese.relations.segmentation import extract_mentions
from semmap_spark.japanese.syntax.bunsetsu import chunk_tokens
from semmap_spark.japanese.syntax.dependencies import link_bunsetsu
from semmap_spark.japanese.syntax.treebank import Bunsetsu, Tree
from semmap_spark.japanese.syntax.weights import load_weights
from semmap_spark.japanese.text.cleaning import CleanText, clean_sentences
from semmap_spark.japanese.text.sentences import (
    FilterResult,
    encode_sentences,
    find_sentences,
)
from semmap_spark.japanese.words import BASE, ENDING, WORD, build_word_table
from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.hashing import hash_lines
from semmap_spark.numeric.jit import kernel
from semmap_spark.schemas.analysis import DROPPED_SCHEMA, MENTION_SCHEMA, SENTENCE_SCHEMA, Analysis
from semmap_spark.schemas.kinds import Kind

DEFAULT_WEIGHTS = DATA_DIRECTORY / "weights.npz"
_HEADWORD_CACHE_SIZE = 100_000


class _Syntax(NamedTuple):
    tokens: Array
    starts: Array  # (bunsetsu + 1,) the first token of each bunsetsu, then the token count
    heads: Array  # (bunsetsu,) -1 for a root
    is_uncertain: Array  # (bunsetsu,) true for a link that yields no relation


class Parser:
    """A Japanese bunsetsu dependency parser and relation extractor. It is not thread-safe.

    `weights` is a file written by `semmap train-parser`.
    """

    def __init__(
        self, dictionary: DictionaryChoice | None = None, weights: str | Path = DEFAULT_WEIGHTS
    ) -> None:
        dictionary = dictionary or DictionaryChoice()
        self._tokenizer = Tokenizer(dictionary)
        index = load_headword_index(dictionary.system)
        self._find_headword = lru_cache(_HEADWORD_CACHE_SIZE)(index.find_headword)
        self._weights = load_weights(Path(weights))

    def parse_text(self, text: str) -> list[Tree]:
        """Split `text` into sentences, and return the tree of each Japanese one."""
        _, sentences, results = find_sentences(text)
        spans = sentences[results == FilterResult.KEPT].tolist()
        return self.parse_trees([text[start:end] for start, end in spans])

    def parse_trees(self, lines: Sequence[str]) -> list[Tree]:
        """Return the tree of each of `lines`, taken as one sentence of any length."""
        if isinstance(lines, str):
            raise TypeError("lines must be a list of sentences; use parse_text for one string")
        codes, sentences = encode_sentences(lines)
        text = clean_sentences(codes, sentences)
        tokens, starts, heads, _ = self._parse_syntax(text)
        origins, all_heads = text.origins[tokens["start"][starts[:-1]]].tolist(), heads.tolist()
        roots = np.flatnonzero(heads < 0).tolist()
        trees, first = [], 0
        for line, offset, root in zip(lines, sentences["start"].tolist(), roots, strict=True):
            bounds = [0, *(origin - offset for origin in origins[first + 1 : root + 1]), len(line)]
            line_heads = [*(head - first for head in all_heads[first:root]), -1]
            bunsetsu = map(Bunsetsu, bounds[:-1], bounds[1:], line_heads, strict=True)
            trees.append(Tree(line, list(bunsetsu) if line else []))
            first = root + 1
        return trees

    def extract_relations(self, text: str, include_all: bool = False) -> list[WordPair]:
        """Return the modifiers and arguments in `text`, in the order of their dependents.

        `include_all` adds adverbs, clauses, conjuncts, and passive and causative arguments.
        """
        return list_relations(self.analyze_text(text), include_all)

    def analyze_text(self, text: str, select: Callable[[int], Array] | None = None) -> Analysis:
        """Return the sentences, words and mentions of `text`; ideally 500,000 characters.

        `select` maps the number of sentences to a mask of those to parse. The others are listed,
        but have no mentions.
        """
        codes, spans, results = find_sentences(text)
        is_kept = results == FilterResult.KEPT
        sentences = spans[is_kept]
        cleaned = clean_sentences(codes, sentences)
        is_selected = select(len(sentences)) if select else np.ones(len(sentences), bool)
        selected = cleaned if is_selected.all() else cleaned.select_sentences(is_selected)
        tokens, starts, heads, is_uncertain = self._parse_syntax(selected)
        mentions = extract_mentions(tokens, starts, heads, is_uncertain)
        links = link_mentions(tokens, mentions, self._tokenizer.lexicon.entries)
        word_rows, words = build_word_table(
            tokens, mentions, links, self._tokenizer.lexicon, self._find_headword
        )
        is_too_long = (pc.utf8_length(words["word"]).to_numpy() > MAX_WORD_LENGTH)[word_rows]
        word_rows[is_too_long] = 0
        sentence = np.flatnonzero(is_selected).astype(np.int32)[mentions["sentence"]]
        long_words = np.bincount(sentence[is_too_long[WORD]], None, len(sentences))
        start, end, target, conjunct = _locate_mentions(
            tokens, mentions, links, selected.origins, sentences[is_selected]
        )
        return Analysis(
            _build_table(
                SENTENCE_SCHEMA,
                sentences,
                hash=hash_lines(cleaned.codes),
                asides=cleaned.aside_counts,
                long_words=long_words,
            ),
            _build_table(DROPPED_SCHEMA, spans[~is_kept], filter_result=results[~is_kept]),
            words,
            _build_table(
                MENTION_SCHEMA,
                links,
                sentence=sentence,
                start=start,
                end=end,
                word=word_rows[WORD],
                base=word_rows[BASE],
                ending=word_rows[ENDING],
                target=target,
                conjunct=conjunct,
            ),
        )

    def _parse_syntax(self, text: CleanText) -> _Syntax:
        tokens = self._tokenizer.tokenize(text.codes)
        chunker, parser, statistics = self._weights
        starts = chunk_tokens(chunker, tokens, text)
        links = link_bunsetsu(parser, statistics, tokens, starts, text.codes)
        return _Syntax(tokens, starts, *links)


def _build_table(schema: pa.Schema, records: Array, **columns: Array) -> pa.RecordBatch:
    """Take each column of `schema` from `columns`, or else from the fields of `records`."""
    arrays = [columns[name] if name in columns else records[name] for name in schema.names]
    return pa.record_batch(arrays, schema=schema)


@kernel
def _locate_mentions(
    tokens: Array, mentions: Array, links: Array, origins: Array, sentences: Array
) -> Array:
    """Return the columns start, end, target and conjunct of MENTION_SCHEMA, shape (4, mentions)."""
    columns = np.empty((4, len(mentions)), np.int16)
    for index, mention in enumerate(mentions):
        offset = sentences[mention["sentence"]]["start"]
        first = tokens[min(mention["start"], len(tokens) - 1)]["start"]
        last_token = tokens[
            (mention["tail_start"] if mention["kind"] == Kind.VERB else mention["end"]) - 1
        ]
        last = last_token["start"] + last_token["length"] - 1
        columns[0, index], columns[1, index] = origins[first] - offset, origins[last] + 1 - offset
        columns[2, index] = max(0, links[index]["target"] - index)
        columns[3, index] = max(0, links[index]["conjunct"] - index)
    return columns
