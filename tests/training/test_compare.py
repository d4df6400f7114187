from dataclasses import replace

import joblib
import pandas as pd
import pytest

import minehazard as mh
from minehazard.workflows import methods
from minehazard.workflows.compare import comparison


def test_methods_and_rules_meet_on_the_folds_that_train_uses(pillars, task):
    table = mh.compare(pillars, **task, group="mine", methods="ordinal,svm,knn").set_index("method")
    card = mh.train(pillars, **task, group="mine", method="ordinal").card
    assert table.rps["ordinal"] == card.score("rps").value
    assert table.accuracy["majority"] == pillars.state.value_counts(normalize=True).max()
    assert table.weighted_error.is_monotonic_increasing
    assert table.difference_is_real["majority"] and not table.difference_is_real.iloc[0]


def test_criteria_stand_beside_the_methods(shared):
    source = shared / "rockburst_246.csv"
    with pytest.warns(UserWarning, match="brittleness"):
        table = mh.compare(source, hazard="rockburst", group="source", methods=["ordinal"])
    wet = table.set_index("method").loc["elastic energy index"]
    assert (wet.miss_rate, wet.weighted_error) == pytest.approx((0.11, 0.79), abs=0.006)


def test_an_unsuited_method_is_named_and_the_rest_go_on(pillars, task, monkeypatch):
    monkeypatch.setitem(methods.METHODS, "svm", replace(methods.METHODS["svm"], most_cases=50))
    done = comparison(pillars, **task, methods=["svm", "ordinal"])
    assert "svm takes at most 50 cases" in done.left_out[0] and done.leader.name == "ordinal"


def test_the_command_says_which_differences_are_real(pillars, run, tmp_path):
    pillars.to_csv(tmp_path / "a.csv", index=False)
    options = "--target state --grades stable,unstable,failed --methods ordinal,tree"
    status, text = run("compare", tmp_path / "a.csv", *options.split(), "-o", tmp_path / "b.json")
    assert status == 0 and "beats every simple rule" in text and "Its lead" in text
    assert set(pd.read_json(tmp_path / "b.json").method) >= {"ordinal", "tree", "majority"}


def test_a_dask_cluster_gives_identical_results(pillars, task):
    distributed = pytest.importorskip("distributed")
    keywords = task | {"group": "mine", "methods": ["ordinal", "forest"]}
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False},
        worker_dashboard_address=None,
    )
    with (
        cluster,
        distributed.Client(cluster),
        distributed.get_task_stream() as stream,
        joblib.parallel_config(backend="dask"),
    ):
        spread = mh.compare(pillars, **keywords)
    assert stream.data
    pd.testing.assert_frame_equal(spread, mh.compare(pillars, **keywords), check_exact=True)
