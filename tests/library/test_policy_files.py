import io
import json
import pickle
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from saved_agents import FILES, answered, perfect

from explain import Explainer, as_policy, positions
from explain.tictactoe.policy_file import FORMAT_1, AgentFile

BLOCK = [0, 0, 0, 0, 0, 0, 0, 1, 0]
CLEAN = json.dumps({"....O.X.X": BLOCK, "X........": [0, 1, 0, 0, 3, 0, 0, 0, 0]}, indent=1)


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def load(data, name="policy.json", opener=lambda path: as_policy(path, numbers=FORMAT_1)):
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return opener(str(folder / name))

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
    assert len(explainer.caveats) == 1 and explainer.policy.seat == seat


BAD = {
    "empty": "",
    "not valid JSON": "X........",
    "JSON.*line 1": "{'a': 1}",
    "lists no boards": "[1, 2]",
    "no boards": "{}",
    "has 8 cells": json.dumps({"....O.X.": BLOCK}),
    "impossible": json.dumps({"XX.......": BLOCK}),
    "finished": json.dumps({"XXXOO....": BLOCK}),
    "nine numbers": json.dumps({"....O.X.X": BLOCK[1:]}),
    "'a' where a number": json.dumps({"....O.X.X": ["a"] * 9}),
    "disagree": json.dumps({"....O.X.X": BLOCK, "----o-x-x": [1] * 9}),
    "Two keys": json.dumps([["X........", 8, 0.5], ["X........", 8, 0.6]]),
    "no board a number": json.dumps({"....O.X.X": [float("nan")] * 9}),
    "move on board '....O.X.X' is infinite": '{"....O.X.X": [1,1,1,1,1,1,1,1e999,1]}',
    "4300 digits": '{"....O.X.X": [1,1,1,1,1,1,1,1' + "0" * 5000 + ",1]}",
    "'X...Z....' has a fourth sign": json.dumps({"....O.X.X": BLOCK, "X...Z....": BLOCK}),
    "fourth sign": json.dumps({"____O_X_X": BLOCK, "X___P____": BLOCK}),
    "'X.' has 2 cells": json.dumps([["X.", 4, 0.5], ["X........", 8, 0.5]]),
    "'centre' is not a cell": json.dumps({"X........": {"centre": 1}}),
    "not cells in any usual": json.dumps({"XOX.O.XOX": {"0": 0.5, "2": 0.1, "9": 0.3}}),
    "two tables, 'q' and 'visits'": f'{{"q": {CLEAN}, "visits": {CLEAN}}}',
    "format 3, of a later release": '{"format": 3}',
    "estimate for": f'{{"format": 2, "probabilities": {CLEAN}, '
    + '"own_estimates": {"X........": NaN}}',
    "no number for a legal move": json.dumps({"X........|X-4": 1, "X........|X-0": None}),
    "not text": b"\0\0\0\x18ftypmp42\0\0\0\0" + bytes(range(256)),
    "JSON.*line 3001": "{\n" + '"X........": [0,1,0,0,0,0,0,0,0],\n' * 2999 + "]}",
    "too many lists": "[" + ",".join(["[" * 18 + "]" * 18] * 100_000) + "]",
    "longer than 1000": json.dumps({"\n" * 2000 + "X........": BLOCK}),
    "cannot be read as 'weights'": json.dumps(
        {"format": 2, "probabilities": {"X........": [1] + [0] * 8}}
    ),
    "nested too deeply": "[" * 10**6,
    "too deeply": '["]",' * 10**4,
    "limit of 20 MB": " " * 20_000_001,
    "over 50,000 boards": json.dumps([[".........", [1] * 9]] * 50_001),
    "is a pickle": pickle.dumps({}),
    "holds a pickle": npy(np.array([{}])),
    r"shape \(3, 9\)": npy(np.ones((3, 9))),
    "damaged": npy(np.ones((4520, 9)))[:500],
}


@pytest.mark.parametrize("cause", BAD)
def test_bad_files_get_one_line(load, cause):
    with pytest.raises(ValueError, match=rf"'policy\.json'.*{cause}.*from_marks") as refusal:
        load(BAD[cause])
    assert "\n" not in str(refusal.value)


def test_a_table_may_name_some_cells_and_number_others():
    table = {".........": {"b2": 1.0, "0": 0.5}, "X........": {"4": -1.0, "c1": 1.0}}
    policy = as_policy(table, numbers="q,begins=x,not-symmetric,missing=0,first-tie")
    assert [policy.probabilities(board).argmax() for board in table] == [4, 8]


def test_missing_file_and_folder(tmp_path):
    for path in tmp_path / "absent.json", tmp_path:
        with pytest.raises(ValueError, match=f"Cannot read .*{path.name}"):
            Explainer(path)


def test_what_a_file_leaves_out_is_reported(load):
    policy = load(json.dumps({".........": [1] * 9}))
    reading, note = Explainer(policy, "random").caveats
    assert reading.startswith("Read as move weights, for X only, on 1 board")
    assert "2,422 of the 2,423" in note
    _, note = Explainer("random", policy, seat="x").caveats
    assert "opponent's file leaves out 2,097 of the 2,097" in note
    printed = " ".join(
        repr(Explainer(policy, hidden="uniform", seat="either").explain("X........")).split()
    )
    assert "uniform over 4,520 real" in printed and "leaves out" in printed


def test_a_codec_that_the_browser_lacks_gets_a_message(load, monkeypatch):
    monkeypatch.setattr(json, "detect_encoding", lambda data: "absent")
    with pytest.raises(ValueError, match="not text in UTF-8"):
        load(CLEAN.encode("utf-16-le"))


SHEET = "state,action,value\n X  O    ,0,0.25\n X  O    ,8,-1.5\n         ,4,0.5\n"


@pytest.mark.parametrize(
    "data",
    [
        *[SHEET.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")],
        *[SHEET.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", ",,\n", "\n,,\n")],
        "sep=;\n" + SHEET.replace(",", ";").replace(".", ","),
        ("Mein Agent für X,,\n\n" + SHEET).encode("cp1252"),
        SHEET.replace(",", "\t").replace("-", "−"),
        "0,1,0,0,−1,0,0,0,0,0,0.25\n0,1,0,0,−1,0,0,0,0,8,−1.5\n0,0,0,0,0,0,0,0,0,4,0.5\n",
        SHEET.replace(",8,", ", 8.0, "),
        SHEET.replace("\n", ",seen by me\n"),
        SHEET.replace("state,action,value", "0,1,2"),
        SHEET.partition("\n")[2].rstrip(),
    ],
)
def test_sheets_as_people_save_them(load, data):
    policy = load(data, "q.csv", lambda path: answered(path, "begins=1"))
    assert policy.probabilities(".X..O....")[0] == policy.probabilities("." * 9)[4] == 1
    assert policy.estimates[positions().index(".X..O....")] == 0.25


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (SHEET + "X........,4\n", "has 2 fields"),
        (SHEET + "X........,4,n/a\n", "'n/a' where a number"),
        (SHEET + " X  O    ,8,7\n", "disagree"),
        ("X  O,4,1\n" + SHEET.partition("\n")[2], "has 2 cells"),
        (SHEET.replace("value\n", "value\n,4,0.5\n"), "has 0 cells"),
        (SHEET + "  X  O     ,4,1\n", "has 2 cells"),
        (SHEET + "X  O,4,1\n", "has 2 cells"),
        ("X........;0;\nX........;4;1,234\n", "decimals or thousands"),
        (SHEET + 'X........,4,"1,234"\n', "decimals or thousands"),
        ("state,move,mean,best\nX........,4,1,2\n", "do not say which"),
        ("state,action,q\n8193,1,0.5\n", "packed into an integer"),
        ("Dear reader,\n", "neither JSON nor a CSV"),
    ],
)
def test_bad_sheets(load, data, cause):
    with pytest.raises(ValueError, match=f"{cause}.*from_marks"):
        load(data, "q.csv")


values = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, min_size=9, max_size=9)
        | st.lists(inner, max_size=3)
        | st.dictionaries(st.text("0148,aXq", max_size=3), inner)
    ),
    max_leaves=12,
)
keys = st.sampled_from([*positions()[:20], "format", "own_estimates", "q", "X"]) | st.text()
NPY = npy(np.ones((4520, 9), dtype=np.uint8))
FEW = {board: perfect()[board] for board in positions()[::900]}
SAMPLES = [write(FEW) for write in FILES.values()]


@st.composite
def damaged(draw):
    text = draw(st.sampled_from(SAMPLES))
    at = draw(st.integers(0, len(text)))
    junk = draw(st.text("XO019.-e ,;|:\"'[](){}\né", max_size=2))
    return text[:at] + junk + text[at + draw(st.integers(0, 12)) :]


def check(source):
    """Whatever a file holds, it is refused in our own words, or every answer to it is an agent."""
    try:
        file = AgentFile(source, "policy.txt")
    except ValueError as error:
        assert re.match(r"Policy .*: [A-Z'].*[.})X] Or give.*from_marks", str(error)), (
            "not our own words"
        )
        return
    policy = file.policy(file.completed())
    for question in file.questions():
        for word in question.answers:
            policy = file.policy(file.completed(word))
    explainer = Explainer(policy, seat="either")
    assert np.isfinite(explainer.explain("X........", explainer.methods[-1]).values).all()


@given(
    st.binary()
    | damaged()
    | (st.dictionaries(keys, values) | values).map(json.dumps)
    | st.builds(lambda at, junk: NPY[:at] + junk + NPY[at + 1 :], st.integers(6, 130), st.binary())
)
@settings(max_examples=250)
@pytest.mark.filterwarnings("ignore", "error::RuntimeWarning")
def test_any_file_is_a_policy_or_a_value_error(data):
    check(data if isinstance(data, bytes) else data.encode())


@given(st.dictionaries(keys | st.binary() | st.tuples(keys, st.integers(-1, 9)), values))
def test_any_dict_is_a_policy_or_a_value_error(table):
    check(table)
