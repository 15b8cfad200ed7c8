"""Boards, names, settings and functions, as people give them."""

import random
import re
import subprocess
import sys
import time
from collections import Counter
from itertools import count
from pathlib import Path

import direct
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explain import Explainer, as_policy, from_marks, from_pettingzoo, parse_board, positions
from explain.tictactoe.rules import assumed


@pytest.mark.parametrize(
    "text",
    [
        "....o.x.x",
        "----O-X-X",
        "____0_X_X",
        ".../.O./X.X",
        " . . .\r\n . O .\r\n X . X\r\n",
        "….O.X.X",
        "| | | |\n| |O| |\n|X| |X|",
        ".,,,,O,,X,,X",
        "., ., ., ., O, ., X, ., X",
        "...|.O.|X.X",
        "---\n-O-\nX-X",
        "    O X X",
        "    O X X\r\n",
        " , , , ,O, ,X, ,X",
        "   / O /X X",
        " | | \n |O| \nX| |X",
        "....X.O.O",
    ],
)
def test_spellings(text):
    assert Explainer().explain(text).board == "....O.X.X"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has 0 cells"),
        ("   O X X", "has 3 cells.*'.' for empty"),
        (" ...O.X.X", "has 8 cells"),
        ("....O.X.X.", "has 10 cells"),
        ("0,0,0,0,1,0,-1,0,-1", "holds '1'"),
        (" |X| \n---\n |O| \n---\n |X| ", "rulings"),
        ("XX.......", "impossible: it has 2 X and 0 O"),
        ("OO.......", "impossible"),
        ("XXXOO....", "finished: X has three"),
        ("XOXXOOOXX", "finished: it is full"),
        pytest.param("." * 10**6, "longer than", id="huge"),
        (list("....O.X.X"), "not text"),
        (None, "not text"),
    ],
)
def test_bad_boards(text, cause):
    with pytest.raises(ValueError, match=cause):
        Explainer().explain(text)


@given(st.text() | st.text("XOxo0.-_/|, \n", min_size=8, max_size=20))
def test_any_text_is_a_position_or_a_one_line_error(text):
    try:
        board = parse_board(text)
    except ValueError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert board in positions()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"policy": "minmax"}, "'minmax'.*Did you mean 'minimax'"),
        ({"opponent": "qlearner"}, "Did you mean 'q-learner'"),
        ({"policy": "q-learner@-1"}, "from 0 to 100000"),
        ({"policy": "q-learner@100001"}, "from 0 to 100000"),
        ({"policy": "random@5"}, "random@5"),
        ({"policy": "os:getcwd"}, "Unknown policy"),
        ({"policy": 3}, "Unknown policy 3"),
        ({"hidden": "onpolicy"}, "Did you mean 'on-policy'"),
        ({"seat": "both"}, "either, x, o"),
        *[({"gamma": gamma}, "gamma is") for gamma in (0, -1, 1.01, float("nan"), "1")],
        *[({"loss": loss}, "loss is") for loss in (float("nan"), float("-inf"), None)],
    ],
)
def test_bad_settings(settings, cause):
    with pytest.raises(ValueError, match=cause):
        Explainer(**settings)


def test_unknown_method():
    with pytest.raises(ValueError, match="Did you mean 'shapley'"):
        Explainer().explain_all("shapely")


def test_a_seat_covers_its_own_turns_only():
    explainer = Explainer(seat="X")
    assert explainer.explain_all().boards == positions("x")
    with pytest.raises(ValueError, match="has O to move"):
        explainer.explain("X........")


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        (as_policy(lambda view: view - 1, numbers="weights"), r"weight -1 on.*Q-values"),
        (as_policy(lambda view: [np.nan] * 9, numbers="q"), "the value nan"),
        (as_policy(lambda view: 4, numbers="q"), "returned 4 .*Return nine numbers"),
        (lambda view: [np.nan] * 9, "weight nan"),
        (as_policy(lambda view: [np.inf] * 9, numbers="weights"), "weight inf"),
        (lambda view: np.eye(9)[4], r"'\.{4}X\.{4}'. Mask taken cells before the argmax"),
        (lambda view: 4, r"(?s)returned 4 on board '\.{4}X\.{4}'.*b2 is taken.*numbers='q'"),
        (lambda view: 9, "returned 9 .* from 0 to 8"),
        (lambda view: 0.5, "returned 0.5"),
        (lambda view: sys.exit(0), "raised SystemExit"),
        (lambda view: None, "returned None"),
        (lambda view: [1 / int(view[8] + 1)] * 9, r"ZeroDivisionError.*'\.{8}X'"),
    ],
)
def test_bad_functions(policy, cause):
    with pytest.raises(ValueError, match=cause):
        Explainer(policy)


def test_taken_cells_may_hold_anything_and_views_may_be_changed():
    def careless(view):
        weights = np.where(view == 0, 1e308, np.nan)
        view[:] = 5
        return weights

    policies = as_policy(careless, numbers="weights"), "random"
    ours, expected = (Explainer(policy).explain("X...O....") for policy in policies)
    assert ours.values == pytest.approx(expected.values)


@pytest.mark.parametrize(
    ("role", "settings", "asked"),
    [
        (["policy"], {}, 4520),
        (["policy", "opponent"], {}, 4520),
        (["policy"], {"seat": "x"}, 2423),
        (["opponent"], {"seat": "x"}, 2097),
        (["opponent"], {"seat": "o"}, 2423),
        (["policy"], {"hidden": "uniform"}, 11093),
        (["policy"], {"hidden": "uniform", "opponent": "q-learner"}, 4520),
        (["policy"], {"hidden": "uniform", "seat": "o"}, 2097),
    ],
)
def test_a_function_is_asked_only_as_needed_and_seldom_twice(role, settings, asked):
    calls = Counter()

    def policy(view):
        calls[tuple(view)] += 1
        return [1 / 9] * 9

    explainer = Explainer(**dict.fromkeys(role, policy), **settings)
    explainer.explain_all("value"), explainer.overall(), explainer.mistakes()
    assert len(calls) == asked and calls.total() < 1.02 * asked


def test_one_bound_method_in_both_roles_is_asked_once():
    class Agent:
        calls = 0

        def act(self, view):
            self.calls += 1
            return np.ones(9) / 9

    agent = Agent()
    Explainer(agent.act, agent.act)
    assert 4520 <= agent.calls < 4600


def test_the_empty_board_and_a_game_that_o_began():
    assert parse_board(" " * 9) == parse_board(" , , , , , , , , ") == "." * 9
    assert "O began" in assumed("....X.O.O") and assumed("....O.X.X") == ""


def test_a_function_may_return_its_move():
    policy = as_policy(lambda view: np.flatnonzero(view == 0)[-1])
    assert policy.probabilities("....O.X.X").tolist() == np.eye(9)[7].tolist()
    assert "gives its move, for both seats, on 4,520 boards" in Explainer(policy).caveats[0]


@pytest.mark.parametrize("wrap", [tuple, list, np.array, lambda pair: {pair: 1.0}])
def test_a_move_may_be_a_row_and_a_column_in_any_container(wrap):
    policy = from_marks(lambda board, mark: wrap(divmod(board.index(" "), 3)))
    assert policy.probabilities("XOXOX....")[5] == 1


def test_a_single_move_is_asked_for_twice_wherever_there_is_a_choice():
    calls = Counter()

    def first_free(view):
        calls[tuple(view)] += 1
        return abs(view).argmin()

    Explainer(first_free)
    assert {count for view, count in calls.items() if 1 < view.count(0) < 9} == {2}


def random_bots():
    luck = random.Random(0)

    def move(view):
        return luck.choice(np.flatnonzero(direct.minimax(view)))

    return {
        "index": move,
        "one-hot": lambda view: np.eye(9)[move(view)],
        "opening": lambda view: abs(view).argmin() if view.any() else luck.choice([0, 4]),
        "late": lambda view: move(view) if abs(view).sum() == 7 else abs(view).argmin(),
        "noisy chances": lambda view: np.random.default_rng(luck.getrandbits(32)).dirichlet(
            [1] * 9
        ),
    }


@pytest.mark.parametrize("kind", random_bots())
def test_a_function_that_answers_at_random_is_refused(kind):
    with pytest.raises(ValueError, match=r"(?s)at random.*samples=50"):
        Explainer(random_bots()[kind])


def test_samples_give_an_estimate_that_says_so(tmp_path):
    policy = as_policy(random_bots()["index"], samples=20)
    result = Explainer(policy, seat="o").explain("....O.X.X")
    assert result.values == pytest.approx(Explainer(seat="o").explain("....O.X.X").values, abs=0.04)
    policy.save(tmp_path / "bot.json", seat="o")
    for reading in result.caveats[0], as_policy(tmp_path / "bot.json").reading:
        assert "results are an estimate, from 20 samples" in reading
    for bad in 0, 2.5, 10**6:
        with pytest.raises(ValueError, match="samples is"):
            as_policy("random", samples=bad)


def test_a_function_may_give_values():
    cells = np.array([3, 2, 3, 2, 4, 2, 3, 2, 3]) - 5
    for numbers, function, best in (
        ("q", lambda view: cells, -2),
        ("afterstates", lambda view: cells @ (view == 1), -3),
    ):
        explainer = Explainer(as_policy(function, numbers=f"{numbers},split-ties"))
        assert explainer.policy.probabilities(".O..X....")[[0, 2, 6, 8]].tolist() == [0.25] * 4
        assert explainer.explain(".O..X....", "belief").full == pytest.approx(best)


class Tensor:
    """As torch's with a gradient: numpy cannot take it, but it gives a list."""

    def __init__(self, numbers):
        self.tolist = lambda: numbers

    def __array__(self, *_, **__):
        raise RuntimeError("It requires grad.")


@pytest.mark.parametrize(
    "wrap", [list, np.array, Tensor, lambda x: Tensor([x]), lambda x: dict(enumerate(x))]
)
def test_logits_in_any_container_play_their_softmax_over_the_legal_moves(wrap):
    policy = as_policy(
        lambda view: wrap([2000, 900, 900 + np.log(3), *[-np.inf] * 6]), numbers="logits"
    )
    assert policy.probabilities("X........") == pytest.approx([0, 0.25, 0.75, *[0] * 6])


@pytest.mark.parametrize("numbers", [None, "q,split-ties"])
def test_a_critic_gives_the_belief(numbers):
    policy = as_policy(
        lambda view: [1 / 9] * 9, numbers=numbers, estimates=lambda v: Tensor([[v[4] / 2]])
    )
    assert Explainer(policy).explain("....X....", "belief").full == pytest.approx(-0.5)
    with pytest.raises(ValueError, match="one finite number"):
        Explainer(as_policy(lambda view: [1 / 9] * 9, estimates=lambda view: [1, 2]))
    with pytest.raises(ValueError, match="estimates is for an agent that is a function"):
        as_policy("minimax", estimates=sum)


def test_from_marks_shows_real_positions_in_the_authors_signs():
    shown = set()

    def choose(board, mark):
        shown.add((tuple(board), mark))
        return divmod(board.index(0), 3)

    policy = from_marks(choose, x=1, o=2, empty=0, plays="both")
    Explainer(policy, hidden="uniform")
    signs = {".": 0, "X": 1, "O": 2}
    assert shown == {(tuple(map(signs.get, b)), 2 - b.count(".") % 2) for b in positions()}
    assert policy.probabilities("XOX......")[3] == 1
    with pytest.raises(ValueError, match="three that differ"):
        from_marks(choose, x=1, o=0, empty=0)


def test_an_adapter_shows_afterstates_and_takes_answers_in_its_own_terms():
    values = from_marks(lambda board, mark: 1.0 * (board[5] == mark), numbers="afterstates")
    assert values.probabilities("X........")[5] == 1
    squares = from_pettingzoo(lambda seen: seen["observation"][2, 1, 0], numbers="afterstates")
    first = from_pettingzoo(lambda seen: seen["action_mask"].argmax())
    assert squares.probabilities("X........")[5] == first.probabilities("X........")[3] == 1


def test_pettingzoos_first_plane_holds_the_movers_marks_column_by_column():
    def shown(board):
        seen = {}
        from_pettingzoo(lambda given: seen.update(given) or [1 / 9] * 9).probabilities(board)
        return [np.argwhere(seen["observation"][..., plane]).tolist() for plane in (0, 1)]

    assert shown(".X...O...") == [[[1, 0]], [[2, 1]]]
    assert shown(".X...OX..") == [[[2, 1]], [[0, 2], [1, 0]]]


def test_a_fault_names_no_flag_or_argument_but_its_note_does():
    for function, option in (lambda view: 4, "numbers="), (random_bots()["index"], "samples="):
        with pytest.raises(ValueError) as fault:
            Explainer(function)
        assert not re.search("--|=", str(fault.value)) and option in fault.value.__notes__[0]


def test_failing_on_an_impossible_board_says_why_it_was_asked():
    real = {direct.view_of(board): [1 / 9] * 9 for board in positions()}
    with pytest.raises(ValueError, match=r"KeyError.*no game reaches it.*uniform"):
        Explainer(lambda view: real[tuple(view)], hidden="uniform")


def test_only_slow_functions_get_a_progress_bar(capsys, monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: 0.0)
    Explainer(direct.random)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(time, "monotonic", count(0, 0.001).__next__)
    Explainer(direct.random)
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert "50%" in err and err.endswith("100%\n")


def test_importing_explain_computes_nothing_and_needs_numpy_only():
    code = """
import sys, numpy
before = set(sys.modules)
import explain
assert explain.tictactoe.views.all_views.cache_info().misses == 0
repr(explain.Explainer("q-learner").overall())
added = {name.split(".")[0] for name in set(sys.modules) - before}
print(*added - sys.stdlib_module_names - {"numpy"})
"""
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root).split() == [b"explain"]


def test_seats_moves_and_coalitions_are_checked():
    explainer = Explainer()
    result = explainer.explain("....O.X.X", "shapley")
    assert positions("X") == positions("x")
    assert result.for_move("C3").move == result.for_move(np.int64(2)).move == 2
    for call, bad in (
        (positions, ["both"]),
        (result.for_move, [-1, 4, 9, "z9"]),
        (lambda seen: explainer.partial_policy("....O.X.X", seen), [-1, 512, [6, 8]]),
    ):
        for value in bad:
            with pytest.raises(ValueError, match="Use"):
                call(value)
