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
    as_csv,
    chances_of,
    declines_wins,
    free,
    greedy,
    is_won,
    learnt,
    learnt_afterstates,
    menace,
    mover,
    nine,
    perfect,
    relative,
    spaced,
    triples,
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


def test_numbers_that_would_leave_no_move_as_weights_are_q_values():
    table = {board: nine(q, taken=0.5) for board, q in mapped(lambda q: (q + 0.9) / 2).items()}
    table["XOXXO.OX."] = nine({5: 0, 8: 0}, taken=0.5)
    assert "Q-values" in as_policy(table).reading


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
        ({b: value for b, value in AFTER.items() if not is_won(b)}, "any win in one"),
    ],
)
def test_values_of_the_board_after_the_move(values, said):
    policy = as_policy(values)
    assert_array_equal(chances_of(policy), MINIMAX)
    assert "after the move" in policy.reading and said in policy.reading
    assert policy.estimates[positions().index("XX.OO....")] == pytest.approx(1)


def readings(table, numbers=None):
    """Each answer to the question about it. Given as `numbers`, each must open the same agent."""
    with pytest.raises(Ambiguous) as asked:
        as_policy(table, numbers=numbers)
    for words, policy in asked.value.readings.items():
        assert f"--numbers {words}" in str(asked.value)
        assert_array_equal(chances_of(as_policy(table, numbers=words)), chances_of(policy))
    return {words: chances_of(policy) for words, policy in asked.value.readings.items()}


@pytest.mark.parametrize("numbers", [None, "q"])
@pytest.mark.parametrize(
    ("table", "lowest"),
    [
        (mapped(lambda q: -q, perfect("o")) | perfect("x"), "q,o-lowest"),
        (mapped(lambda q: -q, perfect("x")) | perfect("o"), "q,x-lowest"),
        (mapped(lambda q: -q), "q,lowest"),
    ],
)
def test_a_wrong_sign_may_be_the_agents_fault_so_it_is_asked_about(table, lowest, numbers):
    found = readings(table, numbers)
    assert list(found) == ["q,highest", lowest]
    assert_array_equal(found["q,highest"], greedy(table))
    assert_array_equal(found[lowest], MINIMAX)


def test_afterstates_from_xs_side_that_start_at_a_half():
    values = {board: (value + 1) / 2 for board, value in FOR_X.items() if value}
    values |= dict.fromkeys([board for board, value in FOR_X.items() if not value][::2], 0.5)
    values = {b: v if is_won(b) else 0.5 + (v - 0.5) / 20 for b, v in values.items()}
    assert_array_equal(readings(values)["afterstates,o-lowest"], MINIMAX)


def test_what_a_move_left_out_is_worth():
    table = {"X...O....": {"b3": 0.3, "c3": -0.2}, "X........": {"b2": -0.1}}
    assert "a move left out is worth 0 (" in as_policy(table).reading
    assert as_policy(table).probabilities("X........")[4] == 0
    assert as_policy(table, numbers="missing=-1").probabilities("X........")[4] == 1
    assert as_policy(table, numbers="q, Missing=.5").probabilities("X...O....")[1] == 0
    assert "left out" not in as_policy(perfect()).reading


def test_afterstates_that_do_not_show_their_start():
    values = {"X........": 0.01, ".X.......": 0.48, "..X......": 0.49, "XO.X.....": 0.3}
    assert list(readings(values)) == ["afterstates,missing=0.0", "afterstates,missing=0.5"]


def test_whole_numbers_are_counts_only_where_counts_are_known():
    luck = np.random.default_rng(0)
    table = mapped(lambda _: int(luck.integers(1, 100)), perfect("o"))
    found = readings(table)
    assert_array_equal(found["q"], greedy(table))
    lists = {board: nine(q) for board, q in table.items()}
    for counts in lists, menace(table), {"visits": table}:
        assert_allclose(chances_of(as_policy(counts)), found["weights"])
    assert "--numbers q" in as_policy(lists).reading
    assert "--numbers q" not in as_policy(lists, numbers="weights").reading


@pytest.mark.parametrize(
    ("answer", "numbers", "is_said"),
    [
        ([0.3, 0.9, 0.5] * 3, None, True),
        ([0.3, 0.9, 0.5] * 3, "weights", False),
        ([0.1] * 8 + [0.2], None, False),
        ([2] * 9, None, False),
    ],
)
def test_a_function_whose_weights_could_be_q_values(answer, numbers, is_said):
    explainer = Explainer(as_policy(lambda view: answer, numbers=numbers))
    assert ("--numbers q" in explainer.caveats[0]) == is_said


@pytest.mark.parametrize(
    ("source", "numbers", "cause"),
    [
        (AFTER, "q,weights", "Drop 'weights'"),
        (AFTER, "o-frist", "Did you mean 'o-first'"),
        (AFTER, "missing=nan", "missing=NUMBER"),
        (declines_wins, "q,o-first", "For a function"),
    ],
)
def test_bad_words_in_numbers(source, numbers, cause):
    with pytest.raises(ValueError, match=cause):
        as_policy(source, numbers=numbers)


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
        assert re.search("taken to move|marks are swapped", policy.reading)


@pytest.mark.parametrize(("mark", "first"), [*SIDES, (None, "X")])
@pytest.mark.parametrize("start", [0, 0.5])
def test_learnt_afterstates_whoever_began(mark, first, start):
    values, expected = learnt_afterstates(500, mark, first, start), {}
    for board, began in product(positions(), first):
        spelling = str.maketrans("XO", began + began.translate(SWAP))
        if mark in (None, mover(board).translate(spelling)):
            boards = {cell: after(board, cell).translate(spelling) for cell in free(board)}
            expected[board] = {cell: values.get(b, start) for cell, b in boards.items()}
    assert_array_equal(chances_of(as_policy(values)), greedy(expected))


def test_a_full_table_cannot_show_who_began_so_good_play_as_o_is_asked_about():
    table = {b.translate(SWAP): [(v + 1) / 2 for v in nine(q)] for b, q in perfect("x").items()}
    found = readings(table)
    assert list(found) == ["q,x-first", "weights,x-first", "q,o-first", "weights,o-first"]
    assert_array_equal(found["q,o-first"], greedy(perfect("x")))


def test_version_1_keeps_its_reading_and_says_so():
    rows = [row for row, board in enumerate(positions()) if mover(board) == "X"]
    table = {positions()[row].translate(SWAP): MINIMAX[row].tolist() for row in rows}
    policy = as_policy(table)
    assert all(np.allclose(policy.probabilities(b), p) for b, p in table.items())
    assert (
        "X is taken to move when the marks are level (or give --numbers o-first)" in policy.reading
    )
    assert_allclose(chances_of(as_policy(table, numbers="o-first"))[rows], MINIMAX[rows])


@pytest.mark.parametrize("first", "XO")
def test_counts_show_who_began_by_where_their_moves_lead(first):
    table = {
        key: {cell: 4 + 3 * (cell in q) for cell in free(key[0])}
        for key, q in learnt(300, 0, first, first).items()
    }
    policy = as_policy({board: nine(beads) for (board, _), beads in table.items()})
    for board, beads in standard(table).items():
        assert_allclose(policy.probabilities(board), np.array(nine(beads)) / sum(beads.values()))


def test_random_numbers_raise_no_doubt():
    for seed in range(40):
        table = np.random.default_rng(seed).normal(size=(len(positions()), 9))
        assert as_policy(dict(zip(positions(), table, strict=True))).reading.endswith("boards.")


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


@pytest.mark.parametrize("seat", ["either", "x"])
def test_nor_is_one_that_only_blocks(seat):
    def move(board):
        theirs = mover(board).translate(SWAP)
        return max(free(board), key=lambda cell: (is_won(after(board, cell, theirs)), cell == 4))

    policy = as_policy({board: move(board) for board in positions(seat)})
    assert all(policy.probabilities(board)[move(board)] == 1 for board in positions(seat))


def test_a_table_of_one_board_for_each_symmetry():
    grid = np.arange(9).reshape(3, 3)
    orders = [np.rot90(side, turns).ravel() for side in (grid, grid.T) for turns in range(4)]
    least = {min("".join(b[at] for at in order) for order in orders) for b in positions()}
    policy = as_policy({board: perfect()[board] for board in least})
    assert_array_equal(chances_of(policy), MINIMAX)
    assert "on 627 boards; each board stands for its rotations" in policy.reading
    as_listed = as_policy({board: perfect()[board] for board in least}, numbers="as-listed")
    assert as_listed.listed.sum() == 627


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
    "packed.csv": lambda path, table: path.write_text(
        as_csv(["state", "action", "q"], [(packed(b), c, v) for b, c, v in triples(table)]),
        newline="",
    ),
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
