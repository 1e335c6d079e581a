"""Training the chunker and the dependency parser on treebanks, with self-training on raw text."""

from collections.abc import Iterable, Sequence
from itertools import batched
from typing import NamedTuple

import numpy as np

from semmap_spark.japanese.morphology.dictionary import DictionaryChoice
from semmap_spark.japanese.morphology.tokens import Tokenizer
from semmap_spark.japanese.syntax.attributes import compute_attributes
from semmap_spark.japanese.syntax.bunsetsu import chunk_tokens
from semmap_spark.japanese.syntax.dependencies import predict_heads
from semmap_spark.japanese.syntax.examples import (
    align_trees,
    build_gap_examples,
    build_link_examples,
)
from semmap_spark.japanese.syntax.network import (
    HIDDEN_SIZE,
    MAX_FEATURES,
    SLOT_COUNT,
    Network,
    assign_rows,
)
from semmap_spark.japanese.syntax.optimization import (
    Examples,
    Hyperparameters,
    concatenate_examples,
    fit_vectors,
    predict_probabilities,
)
from semmap_spark.japanese.syntax.statistics import WordStatistics
from semmap_spark.japanese.syntax.treebank import Tree
from semmap_spark.japanese.syntax.weights import Weights
from semmap_spark.japanese.text.cleaning import CleanText, clean_sentences
from semmap_spark.japanese.text.sentences import encode_sentences
from semmap_spark.numeric.arrays import Array, select_top_k


class _Schedule(NamedTuple):
    min_feature_count: int
    supervised: Hyperparameters
    teacher: Hyperparameters
    teacher_count: int
    student: Hyperparameters


_CHUNKER = _Schedule(
    2,
    Hyperparameters(HIDDEN_SIZE, 8, 0.07, 0.2),
    Hyperparameters(64, 8, 0.07, 0.2),
    3,
    Hyperparameters(HIDDEN_SIZE, 4, 0.07, 0.05),
)
_PARSER = _Schedule(
    15,
    Hyperparameters(HIDDEN_SIZE, 12, 0.02, 0.3),
    Hyperparameters(128, 12, 0.02, 0.3),
    4,
    Hyperparameters(HIDDEN_SIZE, 6, 0.04, 0.0),
)
_BATCH_SIZE = 10_000  # sentences


def train_weights(
    trees: Sequence[Tree],
    other_style: Sequence[Tree],
    statistics: WordStatistics,
    unlabelled: Sequence[str] = (),
    random_state: int = 0,
) -> Weights:
    """Fit both networks to `trees`. Trees in `other_style` share only the hidden layer.

    With `unlabelled` sentences, each network is instead distilled from an ensemble of wider ones:
    it is fitted to the probabilities that the ensemble gives to the choices in those sentences.
    """
    tokenizer, generator = Tokenizer(DictionaryChoice()), np.random.default_rng(random_state)

    def tokenize_lines(lines: Sequence[str]) -> tuple[CleanText, Array]:
        text = clean_sentences(*encode_sentences(lines))
        return text, tokenizer.tokenize(text.codes)

    gaps, links = [], []
    for style in filter(None, (trees, other_style)):
        text, tokens = tokenize_lines([tree.text for tree in style])
        starts, heads = align_trees(style, text, tokens)
        gaps.append(build_gap_examples(tokens, text, starts))
        attributes = compute_attributes(tokens, starts, text.codes, statistics)
        links.append(build_link_examples(attributes, statistics, heads))
    chunker, parser = (
        _fit_network(gaps, _CHUNKER, generator),
        _fit_network(links, _PARSER, generator),
    )
    unlabelled_gaps, unlabelled_links = [], []
    for lines in batched(unlabelled, _BATCH_SIZE, strict=False):
        text, tokens = tokenize_lines(lines)
        starts = chunk_tokens(chunker, tokens, text)
        unlabelled_gaps.append(
            _index_features(build_gap_examples(tokens, text, starts), chunker.rows)
        )
        attributes = compute_attributes(tokens, starts, text.codes, statistics)
        heads = predict_heads(parser, statistics, attributes.copy())
        examples = build_link_examples(attributes, statistics, heads)
        unlabelled_links.append(_index_features(examples, parser.rows))
    if unlabelled:
        chunker = _distill_network(chunker.rows, gaps, unlabelled_gaps, _CHUNKER, generator)
        parser = _distill_network(parser.rows, links, unlabelled_links, _PARSER, generator)
    return Weights(chunker, parser, statistics)


def _index_features(examples: Examples, rows: Array) -> Examples:
    return examples._replace(features=rows[examples.features])


def _fit_network(
    styles: list[Examples], schedule: _Schedule, generator: np.random.Generator
) -> Network:
    counts = np.sum([np.bincount(style.features.ravel(), None, SLOT_COUNT) for style in styles], 0)
    slots = select_top_k(counts, MAX_FEATURES)  # frequent features share cache lines
    rows = assign_rows(slots[counts[slots] >= schedule.min_feature_count])
    styles = [_index_features(style, rows) for style in styles]
    return _quantize(rows, fit_vectors(styles, int(rows.max()) + 1, schedule.supervised, generator))


def _distill_network(
    rows: Array,
    styles: list[Examples],
    unlabelled: Iterable[Examples],
    schedule: _Schedule,
    generator: np.random.Generator,
) -> Network:
    """Fit a network to the probabilities that an ensemble gives `styles` and `unlabelled`."""
    styles, row_count = [_index_features(style, rows) for style in styles], int(rows.max()) + 1
    teachers = [
        fit_vectors(styles, row_count, schedule.teacher, generator)
        for _ in range(schedule.teacher_count)
    ]
    examples = concatenate_examples([*styles, *unlabelled])
    examples = examples._replace(targets=predict_probabilities(teachers, examples))
    vectors = fit_vectors([examples], row_count, schedule.student, generator)
    return _quantize(rows, vectors)


def _quantize(rows: Array, vectors: Array) -> Network:
    """Scale `vectors` to int8, keeping the factor that converts a score to a logit."""
    scale = np.iinfo(np.int8).max / np.abs(vectors).max()
    return Network(rows, np.round(vectors * scale).astype(np.int8), 2 * float(scale))
