import io
import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from explain import Explainer, Policy, as_policy, positions

BLOCK = [0, 0, 0, 0, 0, 0, 0, 1, 0]
CLEAN = json.dumps({"....O.X.X": BLOCK, "X........": [0, 1, 0, 0, 3, 0, 0, 0, 0]}, indent=1)


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def load(data, name="policy.json"):
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return as_policy(str(folder / name))

    return load


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        *[CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")],
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("....O.X.X", "--- / -0- / x-x"),
        '{"....O.X.X": [0,0,0,0,null,0,-5,2.5,NaN], "x________": [0,0.25,0,0,0.75,0,0,0,0]}',
        CLEAN[:-1] + ', "x--------": [0,2,0,0,6,0,0,0,0]}',
    ],
)
@pytest.mark.parametrize("name", ["policy.json", "POLICY.JSON"])
def test_files_as_people_save_them(load, data, name):
    policy = load(data, name)
    assert_allclose(policy.probabilities("....O.X.X"), BLOCK)
    assert_allclose(policy.probabilities("X........"), [0, 0.25, 0, 0, 0.75, 0, 0, 0, 0])
    assert_allclose(policy.probabilities("........."), 1 / 9)


@pytest.mark.parametrize("seat", ["either", "x", "o"])
def test_npy_rows_follow_positions(load, seat):
    weights = [as_policy("minimax").probabilities(board) > 0 for board in positions(seat)]
    explainer = Explainer(load(npy(np.asfortranarray(weights)), "policy.NPY"), seat=seat)
    assert_allclose(explainer.explain_all().values, Explainer(seat=seat).explain_all().values)
    assert explainer.caveats == ()


BAD = {
    "read as JSON": "",
    "JSON.*line 1": "{'a': 1}",
    "not an object": "[1, 2]",
    "lists boards": "{}",
    "has 8 cells": json.dumps({"....O.X.": BLOCK}),
    "impossible": json.dumps({"XX.......": BLOCK}),
    "finished": json.dumps({"XXXOO....": BLOCK}),
    "nine numbers": json.dumps({"....O.X.X": BLOCK[1:]}),
    "list of nine numbers": json.dumps({"....O.X.X": ["1"] * 9}),
    "disagree": json.dumps({"....O.X.X": BLOCK, "----o-x-x": [1] * 9}),
    "Two keys": CLEAN[:-1] + ', "....O.X.X": [1,1,1,1,1,1,1,1,1]}',
    "weight nan": json.dumps({"....O.X.X": [float("nan")] * 9}),
    "weight inf": '{"....O.X.X": [1,1,1,1,1,1,1,1' + "0" * 5000 + ",1]}",
    "Q-values": json.dumps({"....O.X.X": [-1] * 9}),
    "Mask taken cells": json.dumps({"....O.X.X": [0, 0, 0, 0, 1, 0, 0, 0, 0]}),
    "nested too deeply": "[" * 10**6,
    "too deeply": '["]",' * 10**4,
    "limit of 20 MB": " " * 20_000_001,
    "over 50,000 keys": "{" + ",".join(['"":0'] * 50_001) + "}",
    "is a pickle": pickle.dumps({}),
    "holds a pickle": npy(np.array([{}])),
    r"shape \(3, 9\)": npy(np.ones((3, 9))),
    "damaged": npy(np.ones((4520, 9)))[:500],
}


@pytest.mark.parametrize("cause", BAD)
def test_bad_files_get_one_line(load, cause):
    with pytest.raises(ValueError, match=rf"'policy\.json'.*{cause}") as refusal:
        load(BAD[cause])
    assert "\n" not in str(refusal.value)


def test_missing_file_and_folder(tmp_path):
    for path in tmp_path / "absent.json", tmp_path:
        with pytest.raises(ValueError, match=f"Cannot read .*{path.name}"):
            Explainer(path)


def test_what_a_file_leaves_out_is_reported(load):
    policy = load(json.dumps({".........": [1] * 9}))
    (note,) = Explainer(policy, "random").caveats
    assert "4,519 of the 4,520" in note
    (note,) = Explainer("random", policy, seat="x").caveats
    assert "opponent's file leaves out 2,097 of the 2,097" in note
    printed = " ".join(repr(Explainer(policy, hidden="uniform").explain("X........")).split())
    assert "uniform over 4,520 real" in printed and "leaves out" in printed


values = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, min_size=9, max_size=9) | st.dictionaries(st.text(), inner),
    max_leaves=12,
)
NPY = npy(np.ones((4520, 9), dtype=np.uint8))


@given(
    st.binary()
    | st.dictionaries(st.sampled_from(positions()[:20]) | st.text(), values).map(json.dumps)
    | st.builds(lambda at, junk: NPY[:at] + junk + NPY[at + 1 :], st.integers(6, 130), st.binary())
)
@pytest.mark.filterwarnings("ignore")
def test_any_file_is_a_policy_or_a_value_error(load, data):
    try:
        policy = load(data)
    except ValueError as error:
        assert str(error).startswith("Policy file") and "\n" not in str(error)
    else:
        assert isinstance(policy, Policy)
        assert np.isfinite(Explainer(policy).explain("X........").values).all()
