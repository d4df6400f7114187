from math import log

import numpy as np
import pytest

from minehazard.estimators import EntropyWeighter

X = np.array([[10.0, 1], [20, 1], [30, 5]])


def test_weights_worked_by_hand():
    # v = (0, 1/2, 1) gives p = (0, 1/3, 2/3); v = (0, 0, 1) gives p = (0, 0, 1) and e = 0.
    e = -(log(1 / 3) / 3 + 2 * log(2 / 3) / 3) / log(3)
    w = np.array([1 - e, 1]) / (2 - e)
    weighter = EntropyWeighter().fit(X)
    assert weighter.entropies_ == pytest.approx([e, 0])
    assert weighter.weights_ == pytest.approx(w)
    assert weighter.transform(X) == pytest.approx(w * [[0, 0], [0.5, 0], [1, 1]])


def test_a_column_in_which_larger_is_safer_is_reversed():
    # v = (1, 1, 0) gives p = (1/2, 1/2, 0).
    weighter = EntropyWeighter(reverse=[1]).fit(X)
    assert weighter.entropies_[1] == pytest.approx(log(2) / log(3))
    assert weighter.transform(X)[:, 1] == pytest.approx(weighter.weights_[1] * np.array([1, 1, 0]))


def test_blanks_and_constant_columns_play_no_part():
    padded = np.column_stack([np.vstack([X, [np.nan] * 2]), [7] * 4, [np.nan] * 4])
    weighter = EntropyWeighter().fit(padded)
    assert weighter.weights_ == pytest.approx([*EntropyWeighter().fit(X).weights_, 0, 0])
    assert np.isnan(weighter.transform(padded)[3, 0])


def test_reverse_must_name_columns():
    with pytest.raises(ValueError, match="column indices"):
        EntropyWeighter(reverse=[2]).fit(X)
