import contextlib
import io
import json
import pickle
import zipfile
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import minehazard as mh
from minehazard.reporting.info import describe

BUILT_IN = files("minehazard") / "models/rockburst.mhz"
SITE = pd.DataFrame({"σθ": [50, 60], "σc": [120, "90~99"], "σt": 7, "Wet": [4, None]})


def rewritten(path, change):
    with zipfile.ZipFile(BUILT_IN) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    index = json.loads(members["model.json"])
    change(index, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in {**members, "model.json": json.dumps(index)}.items():
            archive.writestr(name, content)
    return path


def test_saving_is_exact_and_repeatable(tmp_path):
    mh.load(BUILT_IN).save(first := tmp_path / "a.mhz")
    mh.load(first).save(second := tmp_path / "b.mhz")
    assert first.read_bytes() == second.read_bytes()
    assert mh.assess(second, SITE).equals(mh.assess("rockburst", SITE))


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    with pytest.raises(mh.InputError, match="newer minehazard"):
        mh.load(rewritten(tmp_path / "m.mhz", lambda index, members: index.update(format=2)))


class Trap:
    def __reduce__(self):
        return pytest.fail, ("a pickle was opened",)


def npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        npy(np.array([Trap()])),
        pickle.dumps(Trap()),
        npy(np.zeros((2, 2))),
        npy(np.array(["a"])),
        b"",
    ],
    ids=["object array", "pickle", "wrong shape", "text", "empty"],
)
def test_a_bad_array_is_refused_and_runs_nothing(tmp_path, content):
    path = rewritten(tmp_path / "m.mhz", lambda index, members: members.update({"0.npy": content}))
    with pytest.raises(mh.InputError, match=r"m\.mhz is damaged"):
        mh.load(path)


@given(st.data())
def test_damaged_bytes_are_refused_or_harmless(tmp_path_factory, data):
    content = bytearray(BUILT_IN.read_bytes())
    content[at := data.draw(st.integers(0, len(content) - 1))] ^= 0x55
    (path := tmp_path_factory.getbasetemp() / "flipped.mhz").write_bytes(
        content[:at] if data.draw(st.booleans()) else content
    )
    with contextlib.suppress(mh.InputError):
        assert mh.assess(path, SITE).equals(mh.assess("rockburst", SITE))


JUNK = st.sampled_from([None, -1, 0, 10**30, 1e300, "nan", "", "base", "0.npy", True, [], [[]], {}])


@given(st.data(), JUNK)
@settings(max_examples=150)
def test_an_edited_index_is_refused_or_usable(tmp_path_factory, data, junk):
    def change(node, members):
        while True:
            key = data.draw(
                st.sampled_from(list(node) if isinstance(node, dict) else range(len(node)))
            )
            if not (
                node[key] and isinstance(node[key], dict | list) and data.draw(st.integers(0, 7))
            ):
                node[key] = junk
                return
            node = node[key]

    path = rewritten(
        tmp_path_factory.getbasetemp() / "edited.mhz", lambda i, m: change(i["model"], m)
    )
    with contextlib.suppress(mh.InputError):
        assert describe(mh.load(path)).sections
        assert len(mh.assess(path, SITE)) == 2


def test_costs_that_would_overflow_are_refused(tmp_path):
    def change(index, members):
        members[index["model"]["variants"][0]["costs"]] = npy(np.array([3, 1e300, 3]))

    with pytest.raises(mh.InputError, match="costs"):
        mh.load(rewritten(tmp_path / "m.mhz", change))
