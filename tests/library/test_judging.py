"""Imagined boards, blunders, the worst case, belief and comparison, against tests/direct.py."""

from collections import Counter
from functools import cache

import direct
import numpy as np
import pytest
from numpy.testing import assert_allclose

from explain import CELL_NAMES, METHODS, Explainer, as_policy, compare, consult, positions
from explain.report import verdicts
from explain.tictactoe import rules


def patchy(seed):
    """An arbitrary policy that never plays about half of its moves."""

    def policy(view):
        luck = np.random.default_rng([seed, *(np.array(view) + 1)])
        weights = luck.random(9) * (np.array(view) == 0)
        weights *= weights >= weights.max() / 2
        return weights / weights.sum()

    return cache_by_view(policy)


def cache_by_view(policy):
    remembered = cache(policy)
    return lambda view: remembered(tuple(map(int, view)))


AGENTS = {
    "minimax": direct.minimax,
    "random": direct.random,
    "declining": direct.declining,
    "patchy": patchy(0),
}


def view_for(mark, board):
    return tuple(0 if cell == "." else 1 if cell == mark else -1 for cell in board)


@pytest.mark.parametrize(
    "settings", [{}, {"hidden": "uniform"}, {"seat": "o"}, {"seat": "o", "hidden": "uniform"}]
)
def test_imagined_boards_are_the_terms_of_the_partial_policy(settings):
    explainer = Explainer(**settings)
    second = direct.Direct(direct.minimax, direct.minimax, **settings)
    luck = np.random.default_rng(0)
    for board in luck.choice(positions(explainer.settings.seat), 40).tolist():
        seen, mark = int(luck.integers(512)), rules.to_move(board)
        imagined = explainer.imagined(board, seen)
        expected = second.imagined(direct.view_of(board), seen)
        assert {view_for(mark, b): share for b, share in imagined} == pytest.approx(expected)
        shares = [share for _, share in imagined]
        assert shares == pytest.approx(sorted(shares, reverse=True))

        guesses = explainer.guesses(board, seen, len(imagined))
        assert [guess[:2] for guess in explainer.guesses(board, seen, 3)] == imagined[:3]
        mixed = sum(guess.share * guess.chances for guess in guesses)
        mixed *= [cell == "." for cell in board]
        assert_allclose(mixed / mixed.sum(), explainer.partial_policy(board, seen), atol=1e-12)


def test_visits():
    visits = direct.Direct(direct.minimax, direct.casual).visits
    total = sum(visits.values())
    found = {direct.view_of(b): p for b, p in Explainer(opponent="casual").visits().items()}
    assert found == pytest.approx({view: n / total for view, n in visits.items() if n})
    assert len(Explainer().visits()) == 868


def test_a_table_marks_the_positions_that_are_never_met():
    table = Explainer().explain_all()
    assert (~table.met).sum() == 3652
    assert set(np.array(table.boards)[table.met]) == set(Explainer().visits())


def test_against_casual_the_centre_matters_most():
    values = Explainer(opponent="casual").explain("." * 9, "sverl-global").values
    assert values[[0, 1, 4]].round(2).tolist() == [0.11, 0.08, 0.18]


@pytest.mark.parametrize("seat", ["either", "x", "o"])
@pytest.mark.parametrize("agent", AGENTS)
def test_blunders_count_wherever_any_opponent_can_lead(agent, seat):
    explainer = Explainer(AGENTS[agent], seat=seat)
    boards = explainer.blunders()
    assert set(map(direct.view_of, boards)) == direct.blunders(AGENTS[agent], seat)
    for board in positions(seat)[::7]:
        blunder, view = explainer.blunder(board), direct.view_of(board)
        assert (blunder is not None) == (board in boards)
        if blunder:
            played, better = (
                np.sign(-direct.score(direct.after(view, move)))
                for move in (blunder.played, blunder.better)
            )
            assert blunder.blunder and played < better == np.sign(direct.score(view))
            assert blunder.chance == explainer.policy.probabilities(board)[blunder.played] > 0
            assert f"it would {'lose' if played < 0 else 'only draw'}" in str(blunder)


def test_a_blunder_behind_tiny_chances_still_counts():
    def almost_perfect(view):
        return np.array(direct.minimax(view)) / sum(direct.minimax(view)) + 1e-200

    assert len(Explainer(almost_perfect).blunders()) == len(Explainer("random").blunders())


def verdict(explainer):
    return verdicts.verdict(
        explainer.settings, len(explainer.mistakes()), len(explainer.blunders())
    )


def test_an_agent_that_declines_wins_is_not_cleared():
    explainer = Explainer(direct.declining)
    assert explainer.mistakes() == []  # Minimax never offers it a win.
    assert explainer.outcomes("random").loss == pytest.approx(0.326, abs=0.0005)
    assert explainer.worst_case().loss > 0
    assert "No mistakes" not in verdict(explainer) and "blunders in" in verdict(explainer)


def test_only_perfect_play_is_cleared():
    assert verdict(Explainer()).startswith("No mistakes")
    assert verdict(Explainer(opponent="random")).startswith(
        "No opponent can lead it to a blunder, but"
    )
    assert "could score more against Random" in verdict(Explainer(opponent="random"))
    assert "and it blunders" in verdict(Explainer("random"))


@pytest.mark.parametrize("seat", ["x", "o"])
@pytest.mark.parametrize("loss", [-1, 0, -5])
@pytest.mark.parametrize("agent", AGENTS)
def test_the_worst_case_leaves_the_least(agent, loss, seat):
    worst = Explainer(AGENTS[agent], loss=loss, seat=seat).worst_case()
    least = direct.worst_return(AGENTS[agent], seat == "x", loss=loss)
    assert worst.win + loss * worst.loss == pytest.approx(least, abs=1e-9)
    assert worst.win + worst.draw + worst.loss == pytest.approx(1)
    assert bool(worst.line) == (worst.loss > 0)


@pytest.mark.parametrize("gamma", [1, 0.5])
@pytest.mark.parametrize("seat", ["x", "o"])
def test_the_line_is_the_likeliest_loss_to_the_worst_opponent(seat, gamma):
    """This agent's chances are arbitrary, so only a certain result can tie two replies."""
    policy = direct.normalise(lambda view: patchy(1)(view) + patchy(2)(view) / 3 + 0.01)

    @cache
    def agent_turn(view):
        """(return, chance of a loss, chance of the likeliest lost game)"""
        terms = [
            policy(view)[a] * np.array(opponent_turn(direct.after(view, a)))
            for a in direct.free(view)
        ]
        total = np.sum(terms, axis=0)
        return gamma * total[0], total[1], max(term[2] for term in terms)

    @cache
    def opponent_turn(view):
        if direct.is_over(view):
            return direct.has_line(view), 0, 0
        replies = [direct.after(view, move) for move in direct.free(view)]
        options = [
            (-1, 1, 1) if direct.has_line(s) else (0, 0, 0) if direct.is_over(s) else agent_turn(s)
            for s in replies
        ]
        return min(options, key=lambda o: (round(o[0], 12), -round(o[1], 12), -o[2]))

    _, loss, likeliest = (agent_turn if seat == "x" else opponent_turn)(direct.EMPTY)
    worst = Explainer(lambda view: policy(tuple(view)), gamma=gamma, seat=seat).worst_case()
    board, chance = rules.EMPTY_BOARD, 1.0
    for cell in map(CELL_NAMES.index, worst.line):
        assert board[cell] == "." and not rules.is_finished(board)
        if rules.to_move(board) == worst.side:
            chance *= policy(direct.view_of(board))[cell]
        board = rules.play(board, cell)
    assert board[rules.winning_lines(board)[0][0]] != worst.side == seat.upper()
    assert (worst.loss, chance) == pytest.approx((loss, likeliest))


def test_with_either_seat_the_worst_case_is_the_mean_of_the_two():
    either, x, o = (Explainer("q-learner@3000", seat=s).worst_case() for s in ("either", "x", "o"))
    assert either[:3] == pytest.approx(np.mean([x[:3], o[:3]], axis=0))
    assert either[3:] in (x[3:], o[3:])
    assert Explainer().worst_case()[:4] == (0, 1, 0, ())


@pytest.mark.parametrize("against", ["random", "casual", "q-learner@1000", direct.declining])
def test_outcomes_against_another_opponent(against):
    found = Explainer("q-learner@3000", seat="o").outcomes(against)
    assert found == Explainer("q-learner@3000", against, seat="o").outcomes()


def test_belief_is_the_value_game_of_the_agents_own_estimate():
    explainer = Explainer("q-learner@10000", "random")
    policy = explainer.policy
    boards = {direct.view_of(board): board for board in positions()}
    estimates = dict(zip(boards, policy.estimates, strict=True))
    second = direct.Direct(lambda view: policy.probabilities(boards[tuple(view)]), direct.random)
    for board in "....O.X.X", "XX.OO....", "XOXO.X.O.":
        expected = second.partial_mean(direct.view_of(board), estimates.get)
        assert_allclose(explainer.explain(board, "belief").game, expected, atol=1e-12)
    assert_allclose(explainer.explain_all("belief").full, policy.estimates, atol=1e-12)
    assert explainer.methods == (*METHODS, "belief")


def test_belief_needs_an_agent_with_values():
    assert Explainer().methods == METHODS
    with pytest.raises(ValueError, match="Minimax has none"):
        Explainer().explain("....O.X.X", "belief")


def lowest_image(cells):
    """The same for a board and for all its turns and mirror images."""
    grid = np.reshape(cells, (3, 3))
    return min(tuple(np.rot90(each, n).flat) for each in (grid, grid[::-1]) for n in range(4))


def test_compared_agents_share_one_background():
    agents = direct.minimax, AGENTS["patchy"]
    both = compare(*agents, opponent="casual", gamma=0.9)
    seconds = [direct.Direct(agent, direct.casual, gamma=0.9) for agent in agents]
    shared = sum(second.w / second.w.sum() for second in seconds) / 2
    for second in seconds:
        second.w = shared
    for method in METHODS:
        for result, second in zip(both.explain("XO.XO...X", method), seconds, strict=True):
            assert_allclose(result.game, second.game("XO.XO...X", method), atol=1e-12)
            assert "both agents" in repr(result)

    expected = {}
    excesses = seconds[0].chances - seconds[1].chances
    for view, weight, excess in zip(seconds[0].views, shared, excesses, strict=True):
        by_position = Counter()
        for cell in direct.free(view) if weight else []:
            by_position[lowest_image((*view[:cell], 2, *view[cell + 1 :]))] += excess[cell]
        if (gap := sum(map(abs, by_position.values())) / 2) > 1e-12:
            expected[view] = weight * gap
    found = both.disagreements()
    assert {direct.view_of(board): gap for board, gap in found} == pytest.approx(expected)
    sizes = [gap for _, gap in found]
    assert sizes == pytest.approx(sorted(sizes, reverse=True))


def test_checkpoints_share_the_mean_of_their_visits_each_counted_once():
    early, middle, late = agents = direct.random, AGENTS["patchy"], direct.minimax
    seconds = [direct.Direct(agent, direct.casual) for agent in agents]
    seconds[-1].w = sum(second.w / second.w.sum() for second in seconds) / 3
    expected = seconds[-1].game("XO.XO...X", "sverl-local")
    early, middle = as_policy(early), as_policy(middle)
    for beside in [early, middle], (early, middle, late), iter([middle, "minimax", early, early]):
        result = Explainer(late, "casual", beside=beside).explain("XO.XO...X")
        assert_allclose(result.game, expected, atol=1e-12)
        assert "all the agents" in repr(result)
    assert repr(Explainer(beside=[]).explain("." * 9)) == repr(Explainer().explain("." * 9))


def test_a_background_is_not_reused_for_another_opponent_or_seat():
    for settings in {}, {"opponent": "random"}, {"opponent": "random", "seat": "x"}:
        found = Explainer("casual", beside=["minimax"], **settings).imagined("." * 9, 0)
        first, second = (Counter(Explainer(p, **settings).visits()) for p in ("casual", "minimax"))
        expected = sorted(share / 2 for share in (first + second).values())
        assert sorted(share for _, share in found) == pytest.approx(expected)


def test_a_third_agent_is_not_taken_for_the_opponent():
    with pytest.raises(TypeError, match="settings go by name"):
        compare("random", "casual", "minimax")


def opening_with(cell):
    return lambda view: direct.minimax(view) if np.any(view) else np.arange(9) == cell


def test_mirror_image_moves_are_no_disagreement():
    assert compare(opening_with(0), opening_with(8)).disagreements() == []
    assert [b for b, _ in compare(opening_with(0), opening_with(1)).disagreements()] == ["." * 9]


@pytest.mark.parametrize("method", METHODS)
def test_a_difference_is_the_first_agents_values_less_the_seconds(method):
    both = compare("minimax", "random", opponent="casual")
    (first, second), difference = (
        both.explain("....O.X.X", method),
        both.difference("....O.X.X", method),
    )
    for field in "values", "game", "baseline", "full":
        expected = getattr(first, field) - getattr(second, field)
        assert_allclose(getattr(difference, field), expected, atol=1e-12)
    assert difference.for_move().move == first.for_move().move
    text = " ".join(repr(difference).split())
    assert text.startswith("Minimax minus Random: ") and "the difference between" in text
    assert "Minimax as O" not in text and "Minimax minus Random against Casual" in text


def test_a_difference_of_nothing_still_shows_a_legal_move():
    assert compare("minimax", "minimax").difference("XX.OO....", "shapley").for_move().move == 2


def test_the_overall_difference_is_lowest_on_a_blind_spot():
    both = compare("mystery7", "minimax", opponent="casual")
    expected = [-0.023, -0.006, -0.006, -0.016, -0.013, -0.007, -0.023, -0.006, -0.006]
    assert_allclose(both.difference(None).values, expected, atol=5e-4)


def test_the_true_value_is_the_value_with_every_cell_seen():
    explainer = Explainer("q-learner@1000", "casual", gamma=0.9)
    for board in positions()[::97]:
        assert explainer.true_value(board) == pytest.approx(explainer.explain(board, "value").full)


def test_an_agent_agrees_with_itself():
    both = compare("minimax", direct.minimax)
    assert both.disagreements() == []
    assert_allclose(both.explain("....O.X.X")[1].game, Explainer().explain("....O.X.X").game)


def test_uniform_is_shared_too_when_one_agent_knows_real_positions_only():
    first, second = compare("random", "q-learner@0", hidden="uniform").explain("XX.OO....")
    assert_allclose(first.game, second.game)


def seated(seat):
    return as_policy(
        {board: [1] * 9 for board in positions(seat)}, numbers="weights,x-first,as-listed"
    )


def test_the_seat_is_the_policys_unless_given():
    assert Explainer(seated("o")).settings.seat == "o"
    assert Explainer(seated("o"), seat="either").settings.seat == "either"
    both = compare("minimax", seated("x"))
    assert both.first.settings.seat == both.second.settings.seat == "x"
    with pytest.raises(ValueError, match="only X and the other only O"):
        compare(seated("o"), seated("x"))


@pytest.mark.parametrize(("theirs", "ours"), ["xo", "ox"])
def test_an_opponent_with_one_seat_plays_only_in_that_seat(theirs, ours):
    expected = Explainer("casual", "random", seat=ours).outcomes()
    assert Explainer("casual").outcomes(seated(theirs)) == pytest.approx(expected)
    assert Explainer("casual", seated(theirs)).outcomes() == pytest.approx(expected)
    with pytest.raises(ValueError, match=f"both play only {theirs.upper()}"):
        Explainer("casual", seat=theirs).outcomes(seated(theirs))
    with pytest.raises(ValueError, match=f"both play only {theirs.upper()}"):
        Explainer(seated(theirs), seated(theirs))


def test_every_result_says_how_a_users_agent_was_read():
    explainer = Explainer(seated("x"), seated("o"))
    own, theirs = explainer.policy.reading, explainer.opponent.reading
    assert "2,423" in own and "2,097" in theirs
    for result in explainer.explain("." * 9), explainer.overall(), explainer.explain_all():
        assert f"{own} Opponent: {theirs}" in " ".join(repr(result).split())
    assert own in explainer.overall()._repr_html_()


@pytest.mark.parametrize("settings", [{}, {"hidden": "uniform"}, {"seat": "o"}])
def test_after_consult_an_explainer_asks_nothing(settings):
    asked = []

    def function(view):
        asked.append(view)
        return np.ones(9) / 9

    policy, opponent = as_policy(function), as_policy(function)
    shares = list(consult(policy, opponent, Explainer(**settings).settings))
    assert shares == sorted(shares) and shares[0] < 0.01 and shares[-1] == 1
    assert len(shares) > 2000 and asked
    asked.clear()
    assert not list(consult(policy, opponent, Explainer(policy, opponent, **settings).settings))
    assert not asked
