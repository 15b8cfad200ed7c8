"""A function is explained as the agent that it is, or else it is asked about."""

import pickle
import random
from itertools import combinations

import direct
import numpy as np
import pytest
from published import (
    PLAYERS,
    best_move,
    first_best,
    free,
    has_won,
    placed,
    positive_q,
    scores,
    told_its_mark,
)

from explain import AmbiguousPolicy, Explainer, as_policy, from_marks, from_pettingzoo, positions

BOARD = "X...O...."


def chances(policy, seat="either"):
    Explainer(policy, seat=seat)
    return np.array([policy.probabilities(board) for board in positions(seat)])


def doubt_about(policy):
    with pytest.raises(AmbiguousPolicy) as raised:
        Explainer(policy)
    return raised.value


def words(doubt):
    return [list(question.answers) for question in doubt.questions]


@pytest.mark.parametrize("style", PLAYERS)
def test_a_published_style_is_asked_about_until_it_plays_as_its_author_does(style):
    choose, signs, answers, move = PLAYERS[style]
    for count in range(len(answers)):
        for some in combinations(answers.items(), count):
            doubt = doubt_about(from_marks(choose, **signs | dict(some)))
            assert doubt.option in answers.keys() - dict(some).keys()
            assert f"{doubt.option}=" in doubt.__notes__[0]
            assert answers[doubt.option].split(",")[-1] in words(doubt)[-1]
    policy = from_marks(choose, **signs | answers)
    assert np.array_equal(chances(policy), np.eye(9)[list(map(move, positions()))])


# Which mark is it?


def test_one_board_or_one_seat_is_enough_to_be_asked():
    for use in (lambda p: p.probabilities(BOARD), lambda p: p.to_json("o"), Explainer):
        with pytest.raises(AmbiguousPolicy) as raised:
            use(from_marks(lambda board, mark: best_move(board)))
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (copy.option, words(copy)) == ("plays", [["o", "x", "both"]])


def test_a_function_that_always_plays_o_is_only_ever_shown_turns_of_o():
    leads = set()

    def choose(board, mark):
        leads.add((board.count("X") - board.count("O"), mark))
        return best_move(board)

    explainer = Explainer(from_marks(choose, plays="O"))
    assert leads == {(0, "O"), (1, "O")} and explainer.worst_case().loss == 0
    assert "both seats" in explainer.caveats[0] and "itself for O" in explainer.caveats[0]
    with pytest.raises(ValueError, match="Use o, x, both"):
        from_marks(choose, plays="noughts")


def test_one_position_that_depends_on_the_mark_spares_the_question():
    table = {("X   O    ", "X"): 8}
    policy = from_marks(lambda board, mark: table.get(("".join(board), mark), board.index(" ")))
    assert policy.probabilities(BOARD)[8] == 1


def test_failing_on_the_wrong_mark_is_depending_on_it():
    table = {(board, "OX"[board.count(".") % 2]): board.index(".") for board in positions()}
    policy = from_marks(lambda board, mark: table["".join(board), mark], empty=".")
    assert policy.probabilities(BOARD)[1] == 1


def remembering_boards_without_their_turn():
    memory = {}

    def value(board, mover):
        if board not in memory:
            other = "XO".replace(mover, "")
            values = (-value(placed(board, cell, mover), other) for cell in free(board))
            memory[board] = -1 if has_won(board, other) else max(values, default=0)
        return memory[board]

    def choose(board, mark):
        return min(free(board), key=lambda at: value(placed(board, at, mark), "XO".strip(mark)))

    return choose


def test_the_wrong_mark_does_not_spoil_a_search_that_remembers_boards():
    expected = np.eye(9)[list(map(first_best, positions()))]
    assert np.array_equal(chances(from_marks(remembering_boards_without_their_turn())), expected)


@pytest.mark.parametrize("seat", "xo")
def test_the_other_seats_boards_do_not_spoil_its_own_seat(seat):
    choose = remembering_boards_without_their_turn()
    policy = from_marks(lambda board, mark: choose(board, seat.upper()), plays=seat)
    Explainer(policy)
    assert np.array_equal(chances(policy, seat), np.eye(9)[list(map(first_best, positions(seat)))])


@pytest.mark.parametrize("temperature", [0.01, 1])
def test_chance_neither_hides_nor_fakes_a_dependence_on_the_mark(temperature):
    luck = random.Random(0)

    def softmax(board, mark):
        by_cell = scores(board, mark, "XO".replace(mark, ""))
        return luck.choices(list(by_cell), [np.exp(v / temperature) for v in by_cell.values()])[0]

    assert doubt_about(from_marks(lambda b, _: softmax(b, "O"), samples=3)).option == "plays"
    for choose in softmax, lambda board, mark: luck.choice(free(board)):
        assert "3 samples" in Explainer(from_marks(choose, samples=3)).caveats[0]


# What are the numbers?


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (np.arange(1, 10), [["q", "weights", "logits"]]),
        (np.arange(1, 10) / 0.45, [["q", "weights", "logits"]]),  # They add up to 100.
        (np.arange(9) - 4, [["q", "logits"]]),
        (np.zeros(9), [["q", "weights", "logits"], ["first-tie", "split-ties", "last-tie"]]),
    ],
)
def test_numbers_that_are_not_probabilities_are_asked_about(values, expected):
    assert words(doubt_about(as_policy(lambda view: values))) == expected


def test_q_values_of_0_and_1_are_not_taken_for_a_set_of_moves():
    wins = lambda board, mark: [int(has_won(placed(board, at, mark), mark)) for at in range(9)]  # noqa: E731
    mask = from_pettingzoo(lambda seen: seen["action_mask"])
    for policy in from_marks(wins), mask:
        assert words(doubt_about(policy))[0] == ["q", "weights", "logits"]


def test_probabilities_are_not_asked_about():
    shares = np.arange(1, 10) / 45
    for function in lambda view: shares, lambda view: shares / shares[view == 0].sum():
        policy = as_policy(function)
        assert policy.probabilities("XOXOX.O..") == pytest.approx(
            np.array([0] * 5 + [6, 0, 8, 9]) / 23
        )
        assert Explainer(policy).caveats[0].endswith("on 4,520 boards.")
    assert chances(as_policy(direct.minimax)) == pytest.approx(chances(as_policy("minimax")))


@pytest.mark.parametrize(
    ("ties", "ours", "down_the_columns"),
    [("first-tie", [1], [3]), ("last-tie", [7], [5]), ("split-ties", [1, 3, 5, 7], [1, 3, 5, 7])],
)
def test_ties_go_by_the_functions_own_order_of_cells(ties, ours, down_the_columns):
    edges = [0, 1] * 4 + [0]
    for make, cells in (as_policy, ours), (from_pettingzoo, down_the_columns):
        assert len(words(doubt_about(make(lambda _: edges, numbers="q")))) == 1
        played = make(lambda _: edges, numbers=f"q,{ties}").probabilities("." * 9)
        assert np.flatnonzero(played).tolist() == cells


@pytest.mark.parametrize(("ties", "step"), [("first-listed", 1), ("last-listed", -1)])
@pytest.mark.parametrize("key", [lambda cell: cell, lambda cell: divmod(cell, 3)])
def test_a_dict_can_break_ties_in_its_own_order(key, ties, step):
    def q(view):
        return {key(cell): cell % 2 for cell in (4, 8, 7, 0, 1, 2, 3, 5, 6) if not view[cell]}

    (question,) = doubt_about(as_policy(q, numbers="q")).questions
    assert [word for word, line in question.code.items() if "max(q, key=q.get)" in line] == [
        "first-listed"
    ]
    cells = [key(cell) for cell in range(9)]
    rows = (q(direct.view_of(board)) for board in positions())
    moves = [cells.index(max([*row][::step], key=row.get)) for row in rows]
    assert np.array_equal(chances(as_policy(q, numbers=f"q,{ties}")), np.eye(9)[moves])


def test_words_that_only_a_file_can_have_are_refused():
    for numbers in "q,missing=0", "q,first-or-random", "always=o":
        with pytest.raises(ValueError, match="For a function, use"):
            as_policy(direct.minimax, numbers=numbers)


def test_the_argmax_of_logits_is_not_taken_for_their_softmax():
    with pytest.raises(ValueError, match="write 'q'"):
        as_policy(lambda view: np.arange(9), numbers="logits,first-tie")


def test_options_are_added_to_a_policy_of_a_function_or_refused():
    policy = from_marks(positive_q, numbers="q", name="Table")
    more = as_policy(policy, numbers="first-tie")
    assert (more.name, Explainer(more).worst_case().loss) == ("Table", 0)
    assert doubt_about(policy) and as_policy(policy) is policy
    for source, cause in (policy, "Drop 'logits' or 'q'"), (as_policy("random"), "already read"):
        with pytest.raises(ValueError, match=cause):
            as_policy(source, numbers="logits")


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("board", ["." * 9, "X........"])
def test_a_value_with_a_move_is_not_taken_for_a_row_and_a_column(order, board):
    policy = from_marks(lambda board, mark: (0, board.index(" "))[::order])
    with pytest.raises(ValueError, match="return the move alone"):
        policy.probabilities(board)


# Chance


def noisy(size, values):
    luck = np.random.default_rng(0)
    return lambda view: values + size * luck.standard_normal(np.shape(values))


def test_noise_is_noticed_if_it_changes_the_move_however_small_it_is():
    with pytest.raises(ValueError, match=r"(?s)noisy.*samples=50"):
        Explainer(as_policy(noisy(1e-6, [0, 1, 2, 3, 4, 5, 6, 7, 7]), numbers="q"))
    steady = as_policy(noisy(1e-6, np.arange(9)), numbers="q")
    assert Explainer(steady).policy.probabilities(BOARD)[8] == 1


@pytest.mark.parametrize("numbers", ["q", "afterstates"])
def test_samples_of_noisy_values_give_the_mean_of_its_choices(numbers):
    values = noisy(1, np.zeros(9) if numbers == "q" else 0)
    policy = as_policy(values, numbers=numbers, samples=2000)
    assert policy.probabilities(BOARD)[[1, 2, 3, 5, 6, 7, 8]] == pytest.approx(1 / 7, abs=0.03)


def test_a_noisy_critic_is_noticed_or_averaged():
    with pytest.raises(ValueError, match="samples=50"):
        Explainer(as_policy(direct.random, estimates=noisy(0.1, 0.5)))
    policy = as_policy(direct.random, estimates=noisy(0.1, 0.5), samples=25)
    Explainer(policy, seat="x")
    estimates = policy.estimates[policy.known_rows("x")]
    assert estimates.mean() == pytest.approx(0.5, abs=0.01) and abs(estimates - 0.5).max() < 0.1


@pytest.mark.parametrize("seat", ["either", "o"])
def test_one_random_move_in_a_thousand_is_noticed_nine_times_in_ten(seat):
    luck, noticed = random.Random(0), 0

    def explores(board, mark):
        return luck.choice(free(board)) if luck.random() < 0.001 else board.index(" ")

    for _ in range(30):
        try:
            Explainer(from_marks(explores, plays="o"), seat=seat)
        except ValueError as error:
            noticed += "at random" in str(error)
    assert noticed >= 27


# Names


def test_a_name_is_used_by_results_and_leaves_the_source_alone():
    for policy in (
        as_policy(direct.random, name="DQN"),
        from_marks(told_its_mark, name="DQN"),
        from_pettingzoo(lambda seen: seen["action_mask"], numbers="weights", name="DQN"),
        as_policy("minimax", name="DQN"),
    ):
        result = Explainer(policy).explain(BOARD)
        assert result.settings.policy == "DQN" and "DQN" in result.sentence()
    assert as_policy("minimax").name == "minimax"
    for bad in "", 3:
        with pytest.raises(ValueError, match="name is"):
            as_policy(direct.random, name=bad)
