from math import log

import numpy as np
import pytest
from scipy.sparse import csr_array

from semmap_spark.numeric.association import compute_log_dice, compute_ppmi


def test_log_dice_is_14_for_exclusive_pairs_and_falls_by_1_for_each_halving():
    scores = compute_log_dice(np.array([8, 4, 5]), np.array([8, 8, 10]), np.array([8, 8, 70]))
    assert scores.tolist() == [14, 13, 11]


def test_ppmi_matches_the_formula_and_clips_negative_values():
    counts = csr_array(np.array([[3.0, 1], [0, 4]]))
    expected = [[log(3 * 8 / (4 * 3)), 0], [0, log(4 * 8 / (4 * 5))]]
    assert compute_ppmi(counts, smoothing=1).toarray() == pytest.approx(np.array(expected))


def test_ppmi_smoothing_lowers_the_score_of_a_rare_context():
    counts = csr_array(np.array([[1.0, 0], [0, 16]]))
    assert compute_ppmi(counts)[0, 0] == pytest.approx(log(1 + 16**0.75))
    assert compute_ppmi(counts, smoothing=1)[0, 0] == pytest.approx(log(17))
