import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from minehazard.estimators import CostSensitiveTrees, EntropyLightGBM, LightGBM, LogisticKMeans

pytestmark = [
    pytest.mark.filterwarnings("error"),
    pytest.mark.parametrize(
        "estimator",
        [
            LogisticKMeans(),
            CostSensitiveTrees(),
            LightGBM(30),
            EntropyLightGBM(30, n_trials=2, random_state=0),
        ],
        ids=lambda estimator: type(estimator).__name__,
    ),
]
FACES = pd.DataFrame(
    {
        "采深（m）": np.arange(19) * 30.0,
        'dip, "true" [°]': np.arange(19) % 3,
        "constant {x}:": 1.0,
        "empty": np.nan,
    }
)


def test_nineteen_separable_rows_with_a_grade_of_one_case(estimator):
    y = np.repeat(["A", "B", "C", "D"], [7, 3, 8, 1])
    model = clone(estimator).fit(FACES, y)
    assert model.predict_proba(FACES).sum(axis=1) == pytest.approx(1)
    assert model.predict(FACES)[0] < "C" <= model.predict(FACES)[-2]


def test_nothing_to_learn_from(estimator):
    model = clone(estimator).fit(FACES.iloc[:, 2:], np.arange(19) % 3)
    assert np.ptp(model.predict_proba(FACES.iloc[:, 2:]), axis=0) == pytest.approx(0)


def test_one_class_is_refused_plainly(estimator):
    with pytest.raises(ValueError, match="Learning needs two"):
        clone(estimator).fit(FACES, np.zeros(19))
