"""Tables as people save them open as the agent that their authors' code would play."""

import json
import pickle
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from saved_agents import (
    DICT_SHAPES,
    FILES,
    SWAP,
    after,
    array,
    chances_of,
    declines_wins,
    free,
    greedy,
    is_won,
    learnt,
    learnt_afterstates,
    mover,
    nine,
    perfect,
    relative,
    spaced,
    worth,
)

from explain import Explainer, as_policy, positions
from explain.tictactoe.agents import Ambiguous

MINIMAX = chances_of(as_policy("minimax"))
LEARNT = {board: q for (board, _), q in learnt(1500).items()}
MANUAL = (Path(__file__).parents[2] / "docs/formats.md").read_text("utf-8")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def mapped(change, table=None):
    return {b: {c: change(v) for c, v in q.items()} for b, q in (table or perfect()).items()}


def standard(table):
    """From {(board, mover): ...} to boards on which X began."""
    begun = {(b, m): b.count("X") - b.count("O") == "XO".index(m) for b, m in table}
    swapped = {b.translate(SWAP): table[b, m] for b, m in table if not begun[b, m]}
    return swapped | {b: table[b, m] for b, m in table if begun[b, m]}


@pytest.mark.parametrize("name", FILES)
def test_files(name):
    Path(name).write_text(FILES[name](LEARNT), newline="")
    policy = as_policy(name)
    assert_array_equal(chances_of(policy), greedy(LEARNT))
    assert f"Q-values (it plays the best), for both seats, on {len(LEARNT):,} b" in policy.reading


@pytest.mark.parametrize("name", DICT_SHAPES)
def test_dicts(name):
    table = pickle.loads(pickle.dumps(DICT_SHAPES[name](LEARNT)))
    assert_array_equal(chances_of(as_policy(table)), greedy(LEARNT))


def test_the_manuals_shapes():
    examples = re.findall(r'`(\{"[^a].*?\})`', MANUAL.replace("\\|", "|"))
    assert len(examples) == 6
    for example in examples:
        assert as_policy(json.loads(example)).probabilities("X...O....")[1] == 1


def test_the_estimate_is_the_best_legal_q():
    policy = as_policy({board: nine(q, taken=5) for board, q in perfect().items()})
    assert_array_equal(chances_of(policy), MINIMAX)
    assert policy.estimates.tolist() == [max(q.values()) for q in perfect().values()]
    assert Explainer(policy).explain("XX.OO....", "belief").full == pytest.approx(1)


# What the numbers are


@pytest.mark.parametrize("change", [lambda q: (q + 1) / 2, lambda q: int(np.sign(q)) + 1])
def test_positive_values_are_asked_about(change):
    with pytest.raises(Ambiguous, match=r"Q-values.*loses 0.0%.*weights.*--numbers q") as asked:
        as_policy(mapped(change))
    losses = {kind: Explainer(p).outcomes().loss for kind, p in asked.value.readings.items()}
    assert losses["q"] == 0 and f"loses {losses['weights']:.1%}" in asked.value.question
    assert Explainer(as_policy(mapped(change), numbers="Q")).blunders() == []
    assert str(pickle.loads(pickle.dumps(asked.value))) == str(asked.value)


@pytest.mark.parametrize(
    "scale",
    [
        lambda w: w / w.sum(),
        lambda w: (w / w.sum()).round(2),
        lambda w: 100 * w / w.sum(),
        lambda w: (w * 50).round(),
        lambda w: 1.0 * (w == w.max()),
    ],
)
def test_probabilities_counts_and_equal_weights_are_weights(scale):
    weights = np.array([scale(row) for row in chances_of(as_policy("casual"))])
    policy = as_policy(dict(zip(positions(), weights, strict=True)))
    assert_allclose(chances_of(policy), weights / weights.sum(axis=1, keepdims=True))
    assert "move weights" in policy.reading and policy.estimates is None


def test_a_name_can_settle_the_numbers():
    assert_array_equal(chances_of(as_policy({"q_table": mapped(lambda q: q + 1)})), MINIMAX)


@pytest.mark.parametrize("first", [0, 1])
def test_a_move_for_each_board(first):
    moves = MINIMAX.argmax(axis=1)
    policy = as_policy(dict(zip(positions(), moves + first, strict=True)))
    assert_array_equal(chances_of(policy), np.eye(9)[moves])


AFTER = {after(b, cell): worth(after(b, cell)) for b in positions() for cell in free(b)}
FOR_X = {board: value if mover(board) == "O" else -value for board, value in AFTER.items()}


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({",".join(spaced(board)): value for board, value in AFTER.items()}, "5,477 boards."),
        ({board: (value + 1) / 2 for board, value in AFTER.items()}, "5,477 boards."),
        ({board.translate(SWAP): value for board, value in AFTER.items()}, "O is taken"),
        ({tuple(-np.array(relative(b))): value for b, value in AFTER.items()}, "-1 is taken"),
        ({(b, mover(b).translate(SWAP)): value for b, value in AFTER.items()}, "5,477 boards."),
        ({(b, mover(b)): value for b, value in AFTER.items()}, "5,477 boards."),
        (FOR_X, "O's numbers are the other side's"),
        ({board: -value for board, value in AFTER.items()}, "X's numbers are the other side's"),
        ({b: value for b, value in AFTER.items() if not is_won(b)}, "any move that wins"),
    ],
)
def test_values_of_the_board_after_the_move(values, said):
    policy = as_policy(values)
    assert_array_equal(chances_of(policy), MINIMAX)
    assert "after the move" in policy.reading and said in policy.reading
    assert policy.estimates[positions().index("XX.OO....")] == pytest.approx(1)


def test_q_values_that_are_all_from_xs_side():
    table = mapped(lambda q: -q, perfect("o")) | perfect("x")
    assert_array_equal(chances_of(as_policy(table)), MINIMAX)
    swapped = {board.translate(SWAP): q for board, q in table.items()}
    assert_array_equal(chances_of(as_policy(swapped)), MINIMAX)


def test_a_bad_agent_stays_bad():
    policy = as_policy(mapped(lambda q: -q))
    assert_array_equal(chances_of(policy), greedy(mapped(lambda q: -q)))
    assert "check their sign" in policy.reading


@pytest.mark.parametrize(("table", "numbers"), [(AFTER, "weights"), (perfect(), "afterstates")])
def test_numbers_that_do_not_fit(table, numbers):
    with pytest.raises(ValueError, match=f"numbers='{numbers}' needs"):
        as_policy(table, numbers=numbers)


# Who is to move


@pytest.mark.parametrize("seat", "xo")
def test_a_file_for_one_seat_sets_that_seat(seat):
    untouched = {board: [0] * 9 for board in positions()}
    mine = {b: v for b, v in AFTER.items() if mover(b).lower() != seat or is_won(b)}
    for table in perfect(seat), untouched | perfect(seat), mine:
        explainer = Explainer(table)
        assert (explainer.settings.seat, explainer.worst_case().loss) == (seat, 0)
        assert f"for {seat.upper()} only" in explainer.caveats[0]


SIDES = [(None, "O"), ("O", "O"), ("X", "O"), ("O", "X"), ("X", "X"), ("X", "XO"), ("O", "XO")]


@pytest.mark.parametrize(("mark", "first"), SIDES)
@pytest.mark.parametrize(("games", "row"), [(200, dict), (2000, dict), (2000, nine)])
def test_whoever_began_and_whichever_mark_it_has(mark, first, games, row):
    table = learnt(games, 0, mark, first)
    policy = as_policy({board: row(q) for (board, _), q in table.items()}, numbers="q")
    assert_array_equal(chances_of(policy), greedy(standard(table)))
    if "O" in first:
        assert re.search("taken to be the one to move|marks are swapped", policy.reading)


@pytest.mark.parametrize(("mark", "first"), [*SIDES, (None, "X")])
@pytest.mark.parametrize("start", [0, 0.5])
def test_learnt_afterstates_whoever_began(mark, first, start):
    values, expected = learnt_afterstates(500, mark, first, start), {}
    for board, began in product(positions(), first):
        spelling = str.maketrans("XO", began + began.translate(SWAP))
        if mark in (None, mover(board).translate(spelling)):
            boards = {cell: after(board, cell).translate(spelling) for cell in free(board)}
            expected[board] = {cell: values.get(b, 0) for cell, b in boards.items()}
    assert_array_equal(chances_of(as_policy(values)), greedy(expected))


def test_positive_lists_from_games_that_o_began():
    table = {b.translate(SWAP): [(v + 1) / 2 for v in nine(q)] for b, q in perfect("x").items()}
    assert Explainer(as_policy(table, numbers="q")).worst_case().loss == 0
    with pytest.raises(Ambiguous, match=r"highest, and loses 0\.0%"):
        as_policy(table)


def test_keys_that_name_the_mover_leave_no_doubt():
    table = learnt(1500, first="XO")
    policy = as_policy(table)
    assert_array_equal(chances_of(policy), greedy(standard(table)))
    assert "taken" not in policy.reading


@pytest.mark.parametrize("seat", ["either", "x"])
def test_an_agent_that_declines_wins_is_not_taken_for_the_other_player(seat):
    expected = chances_of(as_policy(declines_wins))
    rows = [positions().index(board) for board in positions(seat)]
    policy = as_policy({tuple(array(positions()[row])): expected[row] for row in rows})
    assert_allclose(chances_of(policy)[rows], expected[rows])


def test_nor_is_one_that_only_blocks():
    def blocks(board):
        theirs = mover(board).translate(SWAP)
        return [1.0 * is_won(after(board, cell, theirs)) + 1 for cell in range(9)]

    policy = as_policy({tuple(array(board)): blocks(board) for board in positions()}, numbers="q")
    assert policy.probabilities("XX.OO....")[5] == 1


def test_a_table_of_one_board_for_each_symmetry():
    grid = np.arange(9).reshape(3, 3)
    orders = [np.rot90(side, turns).ravel() for side in (grid, grid.T) for turns in range(4)]
    least = {min("".join(b[at] for at in order) for order in orders) for b in positions()}
    policy = as_policy({board: perfect()[board] for board in least})
    assert_array_equal(chances_of(policy), MINIMAX)
    assert "on 627 boards; each board stands for its rotations" in policy.reading


def test_cells_that_could_count_from_0_or_1_are_refused():
    with pytest.raises(ValueError, match="from 0 or from 1"):
        as_policy({"X........": {"4": -0.5}})
    assert as_policy({"X23456789": {"1": "X", "5": 230}}).probabilities("X........")[4] == 1
    assert as_policy({"X........": {"1": 0.5, "4": -0.5}}).probabilities("X........")[1] == 1


# Ways in


def packed(board):
    return int("".join(str(".XO".index(mark)) for mark in board), 3)


def indexed(table):
    rows = np.zeros((3**9, 9))
    rows[list(map(packed, table))] = list(map(nine, table.values()))
    return rows


WAYS_IN = {
    "q.pkl": lambda path, table: path.write_bytes(pickle.dumps(DICT_SHAPES["tuples"](table))),
    "q.dat": lambda path, table: path.write_bytes(pickle.dumps(table, protocol=0)),
    "dict.npy": lambda path, table: np.save(path, table),
    "base3.npy": lambda path, table: np.save(path, indexed(table)),
    "packed.json": lambda path, t: path.write_text(json.dumps({packed(b): t[b] for b in t})),
    "q.npz": lambda path, table: np.savez(
        path, boards=list(map(array, table)), q=list(map(nine, table.values()))
    ),
}


@pytest.mark.parametrize("name", WAYS_IN)
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_the_way_in_that_a_refusal_gives_works(name):
    WAYS_IN[name](Path(name), LEARNT)
    with pytest.raises(ValueError, match=r"pickle|packed into integers|\.npz") as refusal:
        as_policy(name)
    code = re.search("import explain;.*", str(refusal.value))[0]
    assert len(code.split("; ")) <= 5
    exec(code, {})
    assert_array_equal(chances_of(as_policy("agent.json")), greedy(LEARNT))


def test_the_manuals_way_in_for_a_pickle():
    WAYS_IN["q.pkl"](Path("q_table.pkl"), LEARNT)
    exec(re.search(r"(?s)```python\n(.*?)```", MANUAL)[1], {})
    assert_array_equal(chances_of(as_policy("agent.json")), greedy(LEARNT))


def test_a_table_of_every_board_impossible_ones_too():
    table = {"".join(cells): [0.5] * 9 for cells in product(".XO", repeat=9)}
    table |= {board: nine(q) for board, q in perfect().items()}
    assert_array_equal(chances_of(as_policy(table)), MINIMAX)


# Saving


@pytest.mark.parametrize(
    "source",
    [LEARNT, perfect("o"), mapped(lambda q: q + 1), "casual", "q-learner@300", declines_wins],
    ids=["learnt", "o", "positive", "casual", "q-learner", "function"],
)
def test_a_saved_agent_opens_as_it_was(source):
    policy = as_policy(source, numbers="q" if isinstance(source, dict) else None)
    policy.save("agent.json")
    document = json.loads(Path("agent.json").read_text())
    Path("agent.json").write_text(json.dumps(dict(reversed(document.items()))))
    again = as_policy("agent.json")
    assert document["format"] == 2
    assert_allclose(chances_of(again), chances_of(policy), atol=1e-15)
    assert again.seat == policy.seat
    assert_array_equal(again.estimates, policy.estimates)
    assert policy.listed is None or (again.listed == policy.listed).all()


def test_format_2_as_first_released():
    Path("two.json").write_text(
        '{"format": 2, "samples": 50, "probabilities": {"X........": [0,0.25,0,0,0.75,0,0,0,0]},'
        ' "own_estimates": {"X........": -0.5}}'
    )
    policy = as_policy("two.json")
    assert (policy.seat, policy.probabilities("X........")[4]) == ("o", 0.75)
    assert policy.estimates[positions().index("X........")] == -0.5
    assert "an estimate, from 50 samples" in policy.reading
