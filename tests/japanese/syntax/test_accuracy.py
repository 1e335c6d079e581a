import json
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from helpers import run_semmap

from semmap_spark import Parser, SemmapError
from semmap_spark.japanese.syntax.treebank import Bunsetsu, Tree, score_trees
from semmap_spark.sample import generate_sentences


def build_tree(line):
    text, spans = "", []
    for index, item in enumerate(line.split()):
        surface, _, distance = item.partition("+")
        spans.append(Bunsetsu(len(text), len(text + surface), index + int(distance or 1)))
        text += surface
    return Tree(text, [*spans[:-1], spans[-1]._replace(head=-1)])


LINES = (Path(__file__).parents[1] / "cases/trees.txt").read_text("utf-8").splitlines()
GOLD = [build_tree(line) for line in LINES if not line.startswith("#")]


def test_score_counts_wrong_links_and_boundaries():
    gold = [build_tree("猫が+2 庭で 鳴く"), build_tree("犬が+2 道を 走る")]
    parsed = [build_tree("猫が 庭で 鳴く"), build_tree("犬が 道を走る")]
    expected = {"bunsetsu_f1": 2 * 4 / 11, "link_accuracy": 3 / 4}
    assert score_trees(gold, parsed) == pytest.approx(expected)


def test_default_weights_match_model_labelled_trees(parser):
    scores = score_trees(GOLD, parser.parse_trees([tree.text for tree in GOLD]))
    assert scores["bunsetsu_f1"] >= 0.98 and scores["link_accuracy"] >= 0.97, scores


def test_trained_weights_generalize_to_held_out_trees(tmp_path):
    train, test, weights = (tmp_path / name for name in ("train", "test", "weights.npz"))
    folds = []
    for fold in range(4):  # one fold of ten sentences scores between 0.86 and 0.98 in F1
        held_out = GOLD[fold::4]
        training = [tree for tree in GOLD if tree not in held_out] * 6
        for file, trees in ((train, training), (test, held_out)):
            file.write_text("\n".join(tree.to_json() for tree in trees), "utf-8")
        run_semmap("train-parser", train, "--out", weights)
        folds.append(json.loads(run_semmap("evaluate", "parser", test, "--weights", weights)))
    assert np.mean([scores["bunsetsu_f1"] for scores in folds]) >= 0.88, folds
    # Linking every bunsetsu to the next one scores 0.7.
    assert np.mean([scores["link_accuracy"] for scores in folds]) >= 0.9, folds


def test_self_training_with_new_statistics_generalizes(tmp_path):
    train, text, weights = (tmp_path / name for name in ("train", "text", "weights.npz"))
    held_out = GOLD[::4]
    training = [tree for tree in GOLD if tree not in held_out] * 6
    train.write_text("\n".join(tree.to_json() for tree in training), "utf-8")
    text.write_text("\n".join(islice(generate_sentences(), 0, None, 4)), "utf-8")
    run_semmap("train-parser", train, "--corpus", text, "--unlabelled", text, "--out", weights)
    trees = Parser(weights=weights).parse_trees([tree.text for tree in held_out])
    scores = score_trees(held_out, trees)
    assert scores["bunsetsu_f1"] >= 0.85 and scores["link_accuracy"] >= 0.8, scores


def test_weights_of_another_version_are_refused(tmp_path):
    np.savez(tmp_path / "old.npz", **{"parser.slots": [1]})
    with pytest.raises(SemmapError, match="train-parser"):
        Parser(weights=tmp_path / "old.npz")
