"""Tables as people save them open as the agent that their authors' code would play, or ask."""

import json
import pickle
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from authors import Learner
from numpy.testing import assert_allclose, assert_array_equal
from saved_agents import (
    DICT_SHAPES,
    FILES,
    SWAP,
    after,
    answered,
    array,
    as_csv,
    chances_of,
    declines_wins,
    free,
    greedy,
    is_won,
    learnt,
    menace,
    mover,
    nine,
    perfect,
    relative,
    spaced,
    triples,
    worth,
)

from explain import AmbiguousPolicy, Explainer, as_policy, positions
from explain.tictactoe.habits import question
from explain.tictactoe.policy_file import FORMAT_1, AgentFile

AGENTS = Path(__file__).parent / "agents"
MINIMAX = chances_of(as_policy("minimax"))
LEARNT = {board: q for (board, _), q in learnt(1500).items()}
MANUAL = (Path(__file__).parents[2] / "docs/formats.md").read_text("utf-8")
AFTER = {after(b, cell): worth(after(b, cell)) for b in positions() for cell in free(b)}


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


def questions(source, numbers=None):
    """The words of each question that is asked."""
    with pytest.raises(AmbiguousPolicy) as asked:
        as_policy(source, numbers=numbers)
    return [list(question.answers) for question in asked.value.questions]


# Never another agent


@pytest.mark.parametrize("seed", range(120))
def test_a_learner_opens_as_itself_once_its_author_has_answered(seed):
    learner, name = Learner.trained(seed), "agent.json" if seed % 3 else "agent.csv"
    Path(name).write_text(learner.saved(as_json=seed % 3), newline="")
    try:
        policy = as_policy(name)
    except AmbiguousPolicy as doubt:
        words = [learner.answers().intersection(q.answers) for q in doubt.questions]
        assert all(words), f"No answer is true of {learner}"
        policy = as_policy(name, numbers=",".join(map(min, words)))
    assert learner.faults_of(policy) == [], learner


def idle_rows():
    """A perfect agent that is always 1, with untrained rows for the turns of −1."""
    rows = {}
    for board, q in perfect().items():
        rows[",".join(map(str, relative(board)))] = nine(q, taken=-99)
        if mover(board) == "O":
            idle = ",".join(str(-cell) for cell in relative(board))
            rows[idle] = nine(dict.fromkeys(q, 0), taken=-99)
    return json.dumps(rows)


@pytest.mark.parametrize(
    ("name", "numbers", "wins"),
    [
        ("first-tie.json", "begins=x,first-tie", 0.585),
        ("always-o.json", "always=o,symmetric,split-ties", 0.691),
        ("few-symmetric.json", "only-first=x,symmetric,split-ties", 0.816),
        ("starts-at-half.json", "always=o,missing=0.5,split-ties", 0.569),
        ("idle-rows.json", "always=1,split-ties", 0.873),
        ("pandas.json", "only-first=x,split-ties", 0.763),
    ],
)
def test_usual_files_ask_little_and_then_have_their_true_record(name, numbers, wins):
    path = Path(name)
    path.write_text(idle_rows() if "idle" in name else (AGENTS / name).read_text())
    asked = questions(path)
    assert len(asked) <= 3
    assert all(word in words for word, words in zip(numbers.split(","), asked, strict=True))
    assert round(Explainer(as_policy(path, numbers=numbers), "random").outcomes().win, 3) == wins


def test_a_file_opens_unasked_if_all_its_readings_play_alike():
    luck = np.random.default_rng(0)
    table = mapped(lambda q: q + luck.random() / 100, perfect("o"))
    assert_array_equal(chances_of(as_policy(table)), greedy(table))
    # A tie is asked about only where an opponent can lead the agent to it.
    reached = Explainer(table, "random").visits()
    for is_reached in False, True:
        board = next(b for b in table if (b in reached) == is_reached and b.count(".") == 6)
        tied = table | {board: dict.fromkeys(table[board], 0.0)}
        assert len([*AgentFile(tied, "tied").questions()]) == is_reached


def test_the_error_lists_every_question_in_the_files_own_symbols():
    table = {tuple(array(b, (-1, 1, 0), int).tolist()): nine(q) for b, q in LEARNT.items()}
    with pytest.raises(AmbiguousPolicy) as asked:
        as_policy(table)
    marks, ties = asked.value.questions
    assert marks.answers["begins=1"] == "Both marks, and 1 begins"
    assert not re.search(r"\b[XO]\b", str(asked.value)) and ties.text in str(asked.value)
    again = pickle.loads(pickle.dumps(asked.value))
    assert (str(again), again.questions) == (str(asked.value), asked.value.questions)
    policy = as_policy(table, numbers="begins=1,split-ties")
    assert_array_equal(chances_of(policy), greedy(LEARNT))


@pytest.mark.parametrize(
    "table", [{"000102210": {8: -0.5, 2: 0.5}}, {"121220010": {5: -0.5, 6: 0.5}}]
)
def test_no_answer_is_offered_before_the_one_that_makes_it_possible(table):
    file, paths = AgentFile(table, "tiny"), ["first-tie", "last-tie"]
    for words in paths:
        if asked := next(file.questions(words), None):
            paths += [f"{words},{word}" for word in asked.answers]
    assert any("weights" in words for words in paths)


def test_every_answer_leads_to_an_agent_and_shows_its_code():
    file = AgentFile((AGENTS / "always-o.json").read_bytes(), "agent.json")
    paths, agents = [()], set()
    for words in paths:
        if asked := next(file.questions(",".join(words)), None):
            assert len(set(asked.code.values())) == len(asked.answers)
            paths += [(*words, word) for word in asked.answers]
        else:
            policy = file.policy(",".join(words))
            assert not re.search("--|numbers|=", policy.reading)
            agents.add(chances_of(policy).tobytes())
    assert len(agents) > 20


# Shapes


@pytest.mark.parametrize("name", FILES)
def test_files(name):
    Path(name).write_text(FILES[name](LEARNT), newline="")
    policy = answered(name)
    assert_array_equal(chances_of(policy), greedy(LEARNT))
    assert f"Q-values (it plays the best), for both seats, on {len(LEARNT):,} b" in policy.reading


@pytest.mark.parametrize("name", DICT_SHAPES)
def test_dicts(name):
    table = pickle.loads(pickle.dumps(DICT_SHAPES[name](LEARNT)))
    assert_array_equal(chances_of(answered(table)), greedy(LEARNT))


def test_the_manual_has_the_dialogs_lines_of_code_and_the_words_for_format_1():
    rows = re.findall(r"(?m)^\| `([\w=.-]+)` \| [^|]+ \| `(.+)` \|$", MANUAL)
    assert len(rows) == 18 and f"\n{FORMAT_1}\n" in MANUAL
    for word, code in rows:
        assert question("kind", [word]).code == {word: code}


def test_the_manuals_shapes():
    examples = re.findall(r'`(\{"[^a].*?\})`', MANUAL.replace("\\|", "|"))
    assert len(examples) == 6
    for example in examples:
        assert answered(json.loads(example)).probabilities("X...O....")[1] == 1


@pytest.mark.parametrize("key", [str, np.ndarray.tobytes])
def test_pettingzoos_observations_go_down_the_columns(key):
    table = {}
    for board, q in LEARNT.items():
        squares = np.reshape(relative(board), (3, 3)).T
        planes = np.stack([squares == 1, squares == -1], axis=-1).astype(np.int8)
        table[key(planes)] = np.reshape(nine(q), (3, 3)).T.ravel()
    assert_array_equal(chances_of(answered(table)), greedy(LEARNT))
    assert answered(dict([*table.items()][:3]), "first-tie").probabilities("X.......O")[3] == 1


def test_the_estimate_is_the_best_legal_q():
    policy = answered({board: nine(q, taken=5) for board, q in perfect().items()})
    assert_array_equal(chances_of(policy), MINIMAX)
    assert policy.estimates.tolist() == [max(q.values()) for q in perfect().values()]
    assert Explainer(policy).explain("XX.OO....", "belief").full == pytest.approx(1)


def test_a_few_misspelt_are_skipped_and_counted():
    misspelt = {"": "", "XO": {4: 1}, "XO..Z....": {4: 1}, "XXX.X....": {8: 1}, "XXXOO....": {8: 1}}
    policy = answered(LEARNT | misspelt | {"X........": LEARNT["X........"] | {0: -1}})
    assert_array_equal(chances_of(policy), greedy(LEARNT))
    assert re.findall(r"(\d+) skipped (\w+ \w+)", policy.reading) == [
        ("3", "for holding"),
        ("2", "as boards"),
        ("1", "on taken"),
    ]
    assert_array_equal(chances_of(answered(AFTER | {"": ""})), MINIMAX)


def test_penalties_on_taken_cells_in_games_that_o_began():
    table = learnt(1500, 0, "O", "O")
    tried = {
        b: {at: -0.3 for at in range(0, 9, 4) if b[at] != "."} | q for (b, _), q in table.items()
    }
    assert_array_equal(chances_of(answered(tried, "only-first=o")), greedy(standard(table)))
    tiny = answered({"O   X    ": {"0": 0.2, "1": 0.7}}, "by-rows", "only-first=o")
    assert tiny.probabilities("X...O....")[1] == 1


def test_cells_that_could_count_from_0_or_1_are_asked_about():
    table = {"X........": {"4": -0.5, "5": 0.5}}
    assert questions(table)[0] == ["from-0", "from-1"]
    assert answered(table, "from-1").probabilities("X........")[4] == 1
    assert answered({"a234b6789": 9}).probabilities("X...O....")[8] == 1


def test_an_array_is_asked_about_if_its_taken_cells_do_not_fit_our_order():
    rows = np.array([nine(LEARNT.get(board, {})) for board in positions()])
    np.save("ours.npy", rows)
    assert_array_equal(chances_of(as_policy("ours.npy", numbers="split-ties")), greedy(LEARNT))
    for table in rows, MINIMAX:
        np.save("theirs.npy", table[np.argsort(positions())])
        assert questions("theirs.npy")[0] == ["our-rows"]


def test_a_table_of_every_board_impossible_ones_too():
    table = {"".join(cells): [0.5] * 9 for cells in product(".XO", repeat=9)}
    table |= {board: nine(q) for board, q in perfect().items()}
    assert_array_equal(chances_of(answered(table)), MINIMAX)


# What the numbers are


@pytest.mark.parametrize("row", [dict, nine])
@pytest.mark.parametrize("change", [lambda q: (q + 1) / 2, lambda q: int(np.sign(q)) + 1])
def test_positive_values_are_asked_about(change, row):
    table = {board: row(q) for board, q in mapped(change).items()}
    assert questions(table)[0] == ["q", "weights"]
    assert Explainer(as_policy(table, numbers="Q, x-first, split-ties")).blunders() == []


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
def test_format_1_opens_whole_after_its_questions(scale):
    weights = np.array([scale(row) for row in chances_of(as_policy("casual"))])
    table = dict(zip(positions(), weights, strict=True))
    np.save("old.npy", weights)
    for source in table, "old.npy":
        assert "weights" in questions(source)[0]
        for policy in answered(source, "weights", "begins=x"), as_policy(source, numbers=FORMAT_1):
            assert_allclose(chances_of(policy), weights / weights.sum(axis=1, keepdims=True))
            assert policy.listed.all() and policy.estimates is None


def test_format_1_may_have_equal_weights_for_one_seat():
    table = {b: [1] * 9 if mover(b) == "O" else list(range(1, 10)) for b in positions()}
    with pytest.raises(AmbiguousPolicy, match="begins=x"):
        as_policy(table, numbers="weights")
    assert as_policy(table, numbers="weights,begins=x").listed.all()


def test_format_1_has_x_begin():
    rows = [row for row, board in enumerate(positions()) if mover(board) == "X"]
    table = {positions()[row].translate(SWAP): MINIMAX[row].tolist() for row in rows}
    policy = as_policy(table, numbers=FORMAT_1)
    assert all(np.allclose(policy.probabilities(b), p) for b, p in table.items())
    assert_allclose(chances_of(answered(table, "weights", "only-first=o"))[rows], MINIMAX[rows])


def test_a_young_or_whole_q_table_is_asked_about():
    young = {"X........": nine({4: 0.3}), "XO.......": nine({8: 0.09})}
    whole = {spaced(board): nine(q) for board, q in mapped(lambda q: 1 * (q >= 0)).items()}
    sums = {board: nine(q) for board, q in mapped(lambda q: max(0, round(9 * q)), LEARNT).items()}
    results = {board: nine(q) for board, q in mapped(lambda q: int(np.sign(q)) + 2).items()}
    dotted = {board.replace(" ", "."): row for board, row in whole.items()}
    for table in young, whole, dotted, sums, results:
        assert any("first-tie" in words for words in questions(table))


def test_counts_that_grew_in_games_that_o_began_are_asked_about():
    table = {
        b: {c: 4 + 3 * (c in q) for c in free(b)} for (b, _), q in learnt(300, 0, "O", "O").items()
    }
    assert ["only-first=x", "only-first=o"] in questions({b: nine(q) for b, q in table.items()})
    assert ["q", "weights"] in questions(menace(table))


def test_logic_or_a_name_can_rule_weights_out():
    table = {board: nine(q, taken=0.5) for board, q in mapped(lambda q: (q + 0.9) / 2).items()}
    table["XOXXO.OX."] = nine({5: 0, 8: 0}, taken=0.5)
    for source in table, {"q_table": mapped(lambda q: q + 1)}:
        assert not any("weights" in words for words in questions(source))


@pytest.mark.parametrize("first", [0, 1])
def test_a_move_for_each_board(first):
    moves = MINIMAX.argmax(axis=1)
    policy = answered(dict(zip(positions(), moves + first, strict=True)))
    assert_array_equal(chances_of(policy), np.eye(9)[moves])


def test_a_best_move_and_its_value():
    rows = [(board, max(q, key=q.get), max(q.values())) for board, q in perfect().items()]
    Path("solved.csv").write_text(as_csv(["state", "best_move", "value"], rows), newline="")
    assert questions("solved.csv")[1][0] == "listed-moves"
    assert Explainer(answered("solved.csv")).worst_case().loss == 0


@pytest.mark.parametrize(
    ("values", "marks"),
    [
        ({",".join(spaced(board)): value for board, value in AFTER.items()}, "begins=x"),
        ({board: (value + 1) / 2 for board, value in AFTER.items()}, "begins=x"),
        ({board.translate(SWAP): value for board, value in AFTER.items()}, "begins=o"),
        ({tuple(-np.array(relative(b))): value for b, value in AFTER.items()}, "always=1"),
        ({(b, mover(b).translate(SWAP)): value for b, value in AFTER.items()}, "begins=x"),
        ({(b, mover(b)): value for b, value in AFTER.items()}, "begins=x"),
        ({(tuple(array(b)), " XO".index(mover(b))): v for b, v in AFTER.items()}, "begins=1"),
        ({b: value for b, value in AFTER.items() if not is_won(b)}, "begins=x"),
    ],
)
def test_values_of_the_board_after_the_move(values, marks):
    policy = answered(values, marks)
    assert_array_equal(chances_of(policy), MINIMAX)
    assert policy.estimates[positions().index("XX.OO....")] == pytest.approx(1)


@pytest.mark.parametrize(
    ("table", "lowest"),
    [
        (mapped(lambda q: -q, perfect("o")) | perfect("x"), "o-lowest"),
        (mapped(lambda q: -q, perfect("x")) | perfect("o"), "x-lowest"),
        (mapped(lambda q: -q), "lowest"),
    ],
)
def test_a_wrong_sign_may_be_the_agents_fault_so_it_is_asked_about(table, lowest):
    assert_array_equal(chances_of(answered(table, "highest")), greedy(table))
    assert_array_equal(chances_of(answered(table, lowest)), MINIMAX)
    assert answered(table, lowest).estimates.tolist() == [
        max(q.values()) for q in perfect().values()
    ]


def test_what_a_move_left_out_is_worth():
    table = {"X...O....": {"b3": 0.3, "c3": -0.2}, "X........": {"b2": -0.1}}
    said = "x-first,as-listed,split-ties,"
    assert as_policy(table, numbers=said + "missing=0").probabilities("X........")[4] == 0
    assert as_policy(table, numbers=said + "missing=-1").probabilities("X........")[4] == 1
    assert as_policy(table, numbers=said + " Missing=.5").probabilities("X...O....")[1] == 0


@pytest.mark.parametrize(
    ("source", "numbers", "cause"),
    [
        (AFTER, "q,weights", "Drop 'weights'"),
        (AFTER, "o-frist", "Did you mean 'o-first'"),
        (AFTER, "missing=nan", "missing=NUMBER"),
        (AFTER, "weights", "cannot be read as 'weights'. It allows afterstates"),
        (perfect(), "afterstates", "cannot be read as 'afterstates'"),
        (perfect(), "always=x", "It allows begins=x, always=o"),
        (perfect(), "symmetric", "It allows not-symmetric"),
        (declines_wins, "q,o-first", "For a function"),
    ],
)
def test_words_that_are_unknown_or_do_not_fit(source, numbers, cause):
    with pytest.raises(ValueError, match=cause):
        as_policy(source, numbers=numbers)


# Unlabelled tables that look like weights, in the shapes of published ones


def whole(change, table=None):
    return {b: nine(q) for b, q in mapped(lambda q: round(change(q)), table).items()}


def test_one_row_of_scores_takes_its_win():
    table = {"XX.OO....": [0, 0, 100, 0, 0, 50, 3, 2, 3]}
    assert questions(table)[0] == ["q", "weights"]
    assert answered(table, "q").probabilities("XX.OO....")[2] == 1


@pytest.mark.parametrize(
    ("change", "direction"),
    [
        pytest.param(lambda q: 10 + 9 * q, "highest", id="scores plus 10"),
        pytest.param(lambda q: 50 + 50 * q, "highest", id="whole percentages"),
        pytest.param(lambda q: 1000 ** (q + 1), "highest", id="visit counts"),
        pytest.param(lambda q: 2 - np.sign(q), "lowest", id="ranks"),
    ],
)
def test_whole_numbers_that_are_played_by_their_best_never_lose(change, direction):
    assert "q" in questions(whole(change))[0]
    policy = answered(whole(change), "q", "begins=x", direction)
    assert policy.seat == "either" and Explainer(policy).worst_case().loss == 0


def test_beads_for_one_board_of_each_symmetric_set():
    beads = {b: nine({c: 3 * (v == max(q.values())) for c, v in q.items()}) for b, q in least()}
    assert ["symmetric", "not-symmetric"] in questions(beads)
    assert_allclose(chances_of(answered(beads, "weights", "begins=x", "symmetric")), MINIMAX)


def test_one_hot_rows_for_an_o_that_begins():
    moves = {b: np.eye(9)[max(q, key=q.get)].tolist() for b, q in perfect("x").items()}
    table = {board.translate(SWAP): row for board, row in moves.items()}
    assert ["only-first=x", "only-first=o"] in questions(table)
    policy = answered(table, "only-first=o")
    assert all(policy.probabilities(board).tolist() == row for board, row in moves.items())
    assert round(Explainer(policy, "random").outcomes().win, 3) == 0.995


# Marks and seats


@pytest.mark.parametrize("start", [0, 0.5])
@pytest.mark.parametrize("seat", "xo")
def test_a_file_for_one_seat_sets_that_seat(seat, start):
    untouched = {board: [start] * 9 for board in positions()}
    mine = {b: v for b, v in AFTER.items() if mover(b).lower() != seat or is_won(b)}
    for table in perfect(seat), untouched | perfect(seat), mine:
        explainer = Explainer(answered(table))
        assert (explainer.settings.seat, explainer.worst_case().loss) == (seat, 0)
        assert f"for {seat.upper()} only" in explainer.caveats[0]


@pytest.mark.parametrize(("mark", "first"), [(None, "O"), ("O", "O"), ("O", "XO"), ("X", "XO")])
def test_released_words_name_the_mover_on_level_boards(mark, first):
    table = learnt(200, 0, mark, first)
    numbers = f"q,{(mark or first).lower()}-first,as-listed,highest,missing=0,split-ties"
    policy = as_policy({board: q for (board, _), q in table.items()}, numbers=numbers)
    assert_array_equal(chances_of(policy), greedy(standard(table)))


def test_with_both_beginners_a_released_word_fills_gaps_from_the_other_game():
    table = learnt(1500, first="XO")
    assert_array_equal(
        chances_of(as_policy(table, numbers="x-first,missing=0,split-ties")),
        greedy(standard(table)),
    )
    o_began = {
        key: q
        for key, q in table.items()
        if key[0].count("O") - key[0].count("X") == "OX".index(key[1])
    }
    assert_array_equal(chances_of(answered(table, "begins=o")), greedy(standard(o_began)))


def least():
    """The perfect table's rows for one board of each symmetric set."""
    grid = np.arange(9).reshape(3, 3)
    orders = [np.rot90(side, turns).ravel() for side in (grid, grid.T) for turns in range(4)]
    boards = {min("".join(b[at] for at in order) for order in orders) for b in positions()}
    return [(board, perfect()[board]) for board in sorted(boards)]


def test_a_table_of_one_board_for_each_symmetry():
    table = dict(least())
    assert_array_equal(chances_of(answered(table, "symmetric")), MINIMAX)
    assert as_policy(table, numbers="x-first,as-listed,split-ties").listed.sum() == 627


# Files that only their own code can read


def packed(board):
    return int("".join(str(".XO".index(mark)) for mark in board), 3)


def masks(board):
    bits = (sum(2**at for at in range(9) if board[at] == mark) for mark in "XO")
    return f"{next(bits)},{next(bits)},{mover(board)}"


def write(text):
    return lambda path: path.write_text(text(), newline="")


def tried_moves():
    return as_csv(None, [(b.replace(".", "-"), *sum(q.items(), ()), "") for b, q in LEARNT.items()])


def beads():
    return {b: [{"action": divmod(c, 3), "count": 3} for c in free(b)] for b in LEARNT}


DENSE = np.zeros((3**9, 9))
UNREAD = {
    "q.pkl": (lambda path: path.write_bytes(pickle.dumps(LEARNT)), "a pickle"),
    "q.dat": (lambda path: path.write_bytes(pickle.dumps(LEARNT, protocol=0)), "a pickle"),
    "dict.npy": (lambda path: np.save(path, LEARNT), "a pickle"),
    "net.pt": (lambda path: path.write_bytes(b"PK\x03\x04"), "a saved network"),
    "ppo.zip": (lambda path: path.write_bytes(b"PK\x03\x04"), "a zip archive"),
    "dense.npz": (lambda path: np.savez(path, DENSE), "a zip archive"),
    "dense.npy": (lambda path: np.save(path, DENSE), "shape (19683, 9)"),
    "dense.json": (write(lambda: json.dumps(DENSE.tolist())), "packed"),
    "packed.json": (write(lambda: json.dumps({packed(b): q for b, q in LEARNT.items()})), "packed"),
    "masks.json": (write(lambda: json.dumps({masks(b): q for b, q in LEARNT.items()})), "packed"),
    "dense.csv": (write(lambda: as_csv(None, DENSE + np.eye(9)[4] / 2)), "lists boards"),
    "one row.csv": (write(lambda: "0.1,0,0,0,0.5,0,0,0,0"), "lists boards"),
    "pairs.csv": (write(tried_moves), "columns"),
    "one row of pairs.csv": (write(lambda: "----X----,0,0.3,1,-0.2,"), "columns"),
    "next.csv": (
        write(lambda: as_csv(None, [(b, after(b, c), v) for b, c, v in triples(LEARNT)])),
        "cell",
    ),
    "one next board.csv": (write(lambda: ".........,....X....,0.5"), "cell"),
    "beads.json": (write(lambda: json.dumps(beads())), "Board"),
    "one bead.json": (write(lambda: '{"....X....": [{"action": [0, 0], "count": 3}]}'), "Board"),
    "packed.csv": (
        write(lambda: as_csv(["s", "a", "q"], [(packed(b), c, v) for b, c, v in triples(LEARNT)])),
        "packed",
    ),
}


@pytest.mark.parametrize("name", UNREAD)
def test_one_short_refusal_names_the_file_and_leads_to_the_recipes(name):
    save, what = UNREAD[name]
    save(Path(name))
    with pytest.raises(
        ValueError, match=rf"{re.escape(what)}.*from_marks.*docs/your-agent\.md"
    ) as refusal:
        as_policy(name)
    assert len(str(refusal.value)) < 350 and not re.search(" --|=", str(refusal.value))


# Saving


@pytest.mark.parametrize(
    "make",
    [
        lambda: answered(LEARNT),
        lambda: answered(LEARNT, "first-tie"),
        lambda: answered(perfect("o")),
        lambda: as_policy(AGENTS / "starts-at-half.json", numbers="always=o,missing=.5,split-ties"),
        lambda: as_policy("casual"),
        lambda: as_policy("q-learner@300"),
        lambda: as_policy(declines_wins),
    ],
)
def test_a_saved_agent_opens_as_it_was(make):
    policy = make()
    policy.save("agent.json")
    document = json.loads(Path("agent.json").read_text())
    Path("agent.json").write_text(json.dumps(dict(reversed(document.items()))))
    again = as_policy("agent.json")
    assert (document["format"], again.seat, again.reading) == (2, policy.seat, "")
    assert_allclose(chances_of(again), chances_of(policy), atol=1e-15)
    assert_array_equal(again.estimates, policy.estimates)
    assert policy.listed is None or (again.listed == policy.listed).all()


@pytest.mark.parametrize(
    "text",
    [
        '{"X........": [0,1,0,0,0,0,0,0,0]}',
        '{"format": 2}',
        '{"format": 3, "probabilities": {}}',
        "[2]",
        "my notes",
        "[" * 100_000,
        "\udcff",
    ],
    ids=len,
)
def test_saving_replaces_only_a_file_in_format_2(text):
    data = text.encode(errors="surrogateescape")
    Path("mine.json").write_bytes(data)
    with pytest.raises(ValueError, match="exists, and is not a policy in format 2"):
        as_policy("minimax").save("mine.json")
    assert Path("mine.json").read_bytes() == data
    for name in "random", "minimax":
        as_policy(name).save("ours.json")
    assert_allclose(chances_of(as_policy("ours.json")), MINIMAX)


def test_format_2_as_first_released():
    data = (
        b'{"format": 2, "samples": 50, "probabilities": {"X........": [0,0.25,0,0,0.75,0,0,0,0]},'
        b' "own_estimates": {"X........": -0.5}}'
    )
    file = AgentFile(data, "two.json")
    policy = file.policy()
    assert (policy.seat, policy.probabilities("X........")[4]) == ("o", 0.75)
    assert policy.estimates[positions().index("X........")] == -0.5
    assert "an estimate, from 50 samples" in policy.reading


@pytest.mark.parametrize(("ties", "step"), [("first-listed", 1), ("last-listed", -1)])
@pytest.mark.parametrize("as_rows", [False, True])
def test_cells_that_are_listed_out_of_order_can_break_ties_in_that_order(as_rows, ties, step):
    luck = np.random.default_rng(0)
    table = {b: {c: q[c] for c in luck.permutation(list(q)).tolist()} for b, q in perfect().items()}
    rows = [[board, cell, value] for board, q in table.items() for cell, value in q.items()]
    Path("q.json").write_text(json.dumps(rows if as_rows else table))
    with pytest.raises(AmbiguousPolicy) as raised:
        as_policy("q.json", numbers="q,begins=x")
    assert raised.value.questions[-1].code["first-listed"] == "max(q, key=q.get)"
    moves = [max([*table[board]][::step], key=table[board].get) for board in positions()]
    policy = as_policy("q.json", numbers=f"q,begins=x,{ties}")
    assert_array_equal(chances_of(policy), np.eye(9)[moves])


def test_first_listed_holds_for_cells_in_rising_order_too():
    table = {"XO.......": {2: 0.5, 3: 0.1, 4: 0.2, 5: 0, 6: 0.5, 7: 0, 8: -1}}
    words = "q,from-0,by-rows,only-first=x,symmetric,listed-moves"
    policy = as_policy(table, numbers=f"{words},first-listed")
    assert policy.probabilities(".......OX")[6] == 1  # Cell 2, turned by half a turn.
    assert policy.probabilities("X...O....").max() == pytest.approx(1 / 7)
    with pytest.raises(AmbiguousPolicy) as raised:
        as_policy(table, numbers=words)
    assert "max(q, key=q.get)" not in raised.value.questions[-1].code["first-tie"]


def test_a_word_for_ties_that_cannot_apply_is_refused_and_not_dropped():
    with pytest.raises(ValueError, match="cannot be read as 'first-or-random'"):
        as_policy(AFTER, numbers="afterstates,first-or-random")
