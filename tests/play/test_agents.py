"""Loading, judging and comparing agents, and taking a screen away."""

import re

import monkey
import pygame
import pytest
from player import Player

from explain import Explainer, as_policy, compare, positions
from explain.report.figures import percent, signed
from explain.tictactoe.rules import play, winning_lines
from game.hosts.host import Cancelled
from game.launch import opening, picture

BOARD = "....O.X.X"


def save(folder, name, text):
    (folder / name).write_text(text)
    return folder / name


def test_a_dropped_file_is_judged_at_once_and_can_be_beaten(game, flawed_file):
    explainer = Explainer(flawed_file, "casual")
    worst = explainer.worst_case()
    game.press("7").wait().drop(flawed_file)
    assert "It can be beaten" in game.said and explainer.policy.reading in game.said
    assert f"loses {percent(worst.loss, 1)}" in game.said.partition("Worst case")[2]
    game.click("lost", *["onward"] * len(worst.line))
    assert f"as {worst.side}" in game.said and "onward" not in game.targets
    ((cell, _, _),) = winning_lines(game.board)
    assert game.board[cell] != worst.side and "winning" in game.said
    assert game.click("leave").board == "....O.X.." and game.state.match.playing


def test_an_agent_that_declines_wins_is_not_cleared(game):
    minimax = as_policy("minimax")

    def modest(board):
        calm = [m == "." and not winning_lines(play(board, c)) for c, m in enumerate(board)]
        declines = any(calm) and sum(calm) < board.count(".")
        return [float(x) for x in (calm if declines else minimax.probabilities(board))]

    policy = as_policy({board: modest(board) for board in positions()}, numbers="weights,begins=x")
    assert "No mistakes" in game.open("view=agent").said
    game = Player(opening(link="view=agent", policy=policy)[0])
    assert "No mistakes" not in game.said and "Mistake 1 of" in game.press("w").said


def test_mistakes_go_both_ways_and_follow_the_agent(game):
    ranked = Explainer("q-learner@1000", "casual").mistakes()
    game.open("v=2_moves=a3b2_policy=q-learner-1000").press("w w w").wait()
    assert game.board == ranked[2][0] and "Mistake 3 of" in game.words
    assert game.click("previous").board == ranked[1][0]
    assert game.press("space").click("onward").board == ranked[2][0]
    later = [board for board, _ in Explainer("q-learner@3000", "casual").mistakes()]
    place = later.index(game.board) + 1 if game.board in later else 0
    assert game.press("]").click("onward").board == later[place]
    assert f"Mistake {place + 1:,} of" in game.words
    assert game.press("space escape").board == "X...O...." and game.state.match.playing


def test_the_stage_of_training_is_kept_shown_and_picked_on_the_curve(game):
    game.press("p").click("agent", "policy stage 100")
    assert game.press("p p").state.settings.policy == "minimax"
    assert "100 games" in game.written_on("policy q-learner")
    for key in "p", "]":
        assert game.press(key).state.settings.policy == "q-learner@100"
        game.click("policy minimax")


def test_belief_is_a_variant_of_value_beside_the_truth(game):
    game.open("v=2_moves=a1b2c1_mode=analyse_method=value")
    assert "variant belief" not in game.targets
    explainer = Explainer("q-learner@3000", "casual")
    game.press("p [ [ [").click("variant belief")
    assert game.report["values"] == pytest.approx(explainer.explain(BOARD, "belief").values)
    assert "In truth" in game.said and signed(explainer.explain(BOARD, "value").full) in game.said
    assert game.press("p").state.method.name == "value"


def test_two_agents_share_a_scale_and_a_walk(game):
    both = compare("q-learner@10000", "q-learner@100", opponent="casual")
    game.open("v=2_policy=q-learner-10000_view=agent").click("compare", "rival stage 100")
    game.click("differences", "onward").wait()
    assert game.board == both.disagreements()[1][0]
    boards = game.app.display.scene.content.boards
    values = [v for result in both.explain(game.board, "sverl-global") for v in result.values]
    depths = [depth for board in boards for depth in board.depths]
    assert depths == pytest.approx([v / max(0.1, *map(abs, values)) for v in values], abs=1e-6)


def test_the_last_file_is_the_one_to_compare_with_and_names_are_told_apart(game, tmp_path):
    for name, text in ("001", monkey.SMALL_FILE), ("100", monkey.Q_FILE):
        game.drop(save(tmp_path, f"tictactoe_policy_epoch_{name}.json", text))
    game.answer().open(game.press("7").wait().report["link"]).click("compare")
    for size in (1280, 720), (320, 568):
        words = game.resize(size).words + game.press("page_down").words
        assert "_100" in words and "_001" in words
    assert "epoch_100" in picture(link="view=agent", policy=game.state.player("policy"))[1]


def test_switching_between_two_agents_solves_nothing_again(game, monkeypatch):
    game.press("p").wait().click("policy minimax").wait()
    monkeypatch.setattr(Explainer, "__init__", None)
    assert game.click("policy q-learner", "policy minimax").report["values"]


def one_sided(folder, name, policy, seat):
    as_policy(policy).save(folder / name, seat=seat)
    return folder / name


def record(policy, seat):
    win, draw, loss = (percent(s, 1) for s in Explainer(policy, "casual", seat=seat).outcomes())
    return f"as {seat.upper()}: wins {win}, draws {draw}, loses {loss}"


def test_a_rival_with_one_seat_is_compared_and_judged_on_that_seat(game, tmp_path):
    path = one_sided(tmp_path, "x.json", "q-learner@3000", "x")
    game.open("v=2_moves=a1b2_view=compare").click("load rival").drop(path)
    assert (
        f"x.json {record(path, 'x')}" in game.said
        and f"Minimax {record('minimax', 'x')}" in game.said
    )
    both = compare("minimax", path, opponent="casual")
    assert game.report["values"] == pytest.approx(
        both.explain(game.board, "sverl-global")[0].values
    )


@pytest.mark.parametrize("seats", ["oo", "xo"])
def test_two_files_show_both_records_with_no_position_to_compare(game, tmp_path, seats):
    paths = [
        one_sided(tmp_path, f"{games}.json", f"q-learner@{games}", seat)
        for games, seat in zip((300, 3000), seats, strict=True)
    ]
    game.drop(paths[0]).drop(paths[1]).click("compare")
    assert all(record(path, seat) in game.said for path, seat in zip(paths, seats, strict=True))


def test_two_files_dropped_at_once_are_compared(game, tmp_path):
    paths = [one_sided(tmp_path, f"{n}.json", f"q-learner@{n}", "either") for n in (300, 3000)]
    game.drop(*paths)
    expected = compare(*paths, opponent="casual").explain(".........", "sverl-global")[0].values
    assert game.report["values"] == pytest.approx(expected) and "3000.json plays" in game.said
    assert "3 files" in game.drop(*paths, paths[0]).said


def test_a_retrained_file_is_the_newer_one(game, tmp_path):
    for games in 300, 3000:
        game.drop(one_sided(tmp_path, "q_table.json", f"q-learner@{games}", "either"))
    assert "q_table (newer) as X" in game.click("why").press("a").said
    said = game.click("agent", "compare").said
    for label, games in ("newer", 3000), ("older", 300):
        wins = Explainer(f"q-learner@{games}", "casual").outcomes().win
        assert f"q_table ({label}): wins {percent(wins, 1)}" in said


@pytest.mark.parametrize("size", [(1280, 720), (320, 568)])
def test_checkpoints_are_told_apart_by_their_whole_numbers(game, tmp_path, size):
    steps = "000500", "008000"
    names = [f"q_table_checkpoint_{step}_seed1.json" for step in steps]
    paths = [one_sided(tmp_path, name, "minimax", "either") for name in names]
    game.resize(size).drop(*paths)
    for step, name in zip(steps, game.state.loaded, strict=True):
        assert step in game.reveal(f"rival {name}").written_on(f"rival {name}")[0]
    assert not re.search(r"…\d{1,5}_", game.words + game.said)


def test_names_that_differ_in_the_middle_differ_on_screen_and_on_the_slide(game, tmp_path):
    name = "tictactoe_agent_with_rate_{}_after_many_long_epochs.json"
    paths = [one_sided(tmp_path, name.format(n), f"q-learner@{n}", "either") for n in (300, 3000)]
    game.drop(*paths)
    labels = [game.written_on(f"policy {name}") for name in game.state.loaded]
    assert "(300)" in labels[0][0] and "(3000)" in labels[1][0]
    spoken = picture(policy=as_policy(paths[0]), rival=as_policy(paths[1]))[1]
    assert "(300) plays" in spoken and "(3000) plays" in spoken


@pytest.mark.parametrize("method", ["sverl-global", "shapley"])
def test_the_difference_is_the_first_agents_values_minus_the_seconds(game, method):
    both = compare("minimax", "q-learner@1000", opponent="casual")
    first, second = (each.for_move("b1").values for each in both.explain(BOARD, method))
    game.open(f"v=2_moves=a1b2c1b1_view=compare_method={method}")
    assert game.click("difference").report["values"] == pytest.approx(first - second)
    assert "Minimax minus Q-learner" in game.words
    overall = both.first.overall().values - both.second.overall().values
    assert game.click("overall-difference").report["values"] == pytest.approx(overall)
    game.click("compare").resize((390, 664))
    assert game.report["values"] == pytest.approx(first - second)
    assert game.targets["cell 0"].w > 90


def test_how_to_beat_it_ends_when_another_agent_takes_over(game):
    game.open("v=2_moves=a1b2_policy=q-learner-1000_view=agent").click("lost", "onward")
    assert "Nobody can beat it" in game.press("] ] ] ]").said and "How to beat" not in game.said
    assert (game.board, game.state.match.side) == ("....O.X..", "X")
    assert "Nobody can beat it" in game.open("v=2_walk=loss").said


def test_w_in_compare_shows_the_next_mistake_with_its_heading(game):
    game.open("v=2_policy=random").press("w").click("agent", "compare")
    assert "Mistake 2 of" in game.press("w").said


def test_a_picture_from_play_shows_the_position_before_the_move():
    assert "Before O played b1" in picture(link="v=2_moves=a1b2c1b1")[1]


def test_a_file_for_one_seat_sets_it_until_another_policy_plays(game, tmp_path):
    path = save(tmp_path, "x.json", monkey.SMALL_FILE)
    game.press("7").wait().drop(path)
    assert "It plays X only" in game.said and game.wait().board == "....X...."
    assert game.click("policy minimax").wait().state.settings.seat == "either"
    assert (game.board, game.state.match.side) == ("....X....", "O")
    assert game.click("undo").wait().board == "....O.X.." and game.state.match.side == "X"


def test_a_file_takes_the_role_that_was_asked_for_unless_that_was_cancelled(game, flawed_file):
    assert "Expects flawed.json" in game.click("settings", "load opponent").drop(flawed_file).words
    game.open("").click("settings", "load opponent").app.host._news.append(Cancelled())
    game.wait().drop(flawed_file)
    assert game.state.player("policy").name == str(flawed_file)
    assert game.state.settings.opponent == "casual"


@pytest.mark.parametrize("text", monkey.BAD_FILES, ids=len)
def test_a_bad_file_leaves_the_game_untouched(game, tmp_path, text):
    before = game.press("a 7 5 9").state
    assert "bad.json" in game.drop(save(tmp_path, "bad.json", text)).words
    assert game.state == before


@pytest.mark.parametrize("fault", [ZeroDivisionError, SystemExit])
def test_a_function_that_fails_is_reported_and_the_game_goes_on(fault):
    def only_x(view):
        if view.sum():
            raise fault
        return [1 / 9] * 9

    game = Player(opening(policy=as_policy(only_x), settings={"seat": "x"})[0])
    assert (
        fault.__name__ in game.click("settings", "seat either", "close").said
        and game.report["values"] is None
    )
    assert game.press("p").report["values"]


def test_slow_work_shows_as_busy_and_never_as_stale_numbers(game):
    asked = []
    policy = as_policy(lambda view: asked.append(1) or [1 / 9] * 9)
    game.open("moves=a1b2c1").app.host.work_seconds = 0
    game.app.change(opening(link="moves=a1b2c1", policy=policy)[0])
    for _ in range(5):
        game.wait(0.1)
    assert game.report["busy"] and game.report["values"] is None and len(asked) < 20
    assert "Asking your agent" in game.words and game.press("8").board == "....O.XOX"
    game.app.host.work_seconds = float("inf")
    expected = Explainer("random").explain(BOARD).values
    assert game.press("left").report["values"] == pytest.approx(expected)


def test_saving_never_overwrites_and_says_where(game, tmp_path):
    (tmp_path / "sverl-tac-toe-1.png").write_text("mine")
    game.press("7 9").wait().press("s").wait()
    assert game.app.notice == f"Saved {tmp_path / 'sverl-tac-toe-2.png'}"
    assert (tmp_path / "sverl-tac-toe-1.png").read_text() == "mine"
    saved = pygame.image.load("sverl-tac-toe-2.png")
    assert saved.get_size() == (1920, 1080) and saved.get_at((115, 790))[:3] == (0x0C, 0x74, 0x75)


def test_saving_where_it_cannot_says_so(game, tmp_path):
    tmp_path.rmdir()
    assert game.press("s").wait().app.notice.startswith("Cannot write")


def test_copying_gives_a_command(game, flawed_file):
    game.press("7").wait().click("share", "copy").wait()
    assert (
        pygame.scrap.get_text() == "sverl-tac-toe --link v=2_moves=a1b2" and "Copied" in game.words
    )
    game.drop(flawed_file).press("c")
    assert pygame.scrap.get_text().endswith(f"--policy={flawed_file}")


def test_how_to_beat_an_agent_that_moves_second_starts_with_its_way_on(game):
    game.open("v=2_policy=q-learner-1000_seat=o_view=agent").click("lost")
    assert "How to beat it: move 1" in game.click("onward").said


def test_undo_brings_back_the_agent_that_can_play_that_game(game, tmp_path):
    second = one_sided(tmp_path, "o.json", "minimax", "o")
    board = game.drop(second).press("5").wait().board
    game.drop(one_sided(tmp_path, "x.json", "minimax", "x")).wait().click("undo").wait()
    assert (game.board, game.state.player("policy").name) == (board, str(second))


def test_a_file_dropped_during_the_tour_does_not_take_over_my_side(game, tmp_path):
    game.press("7").wait().press("t").drop(one_sided(tmp_path, "x.json", "minimax", "x")).wait()
    assert game.state.match.side == "O" and game.board.count(".") == 8
    assert game.click("undo").wait().board == "....O.X.."


def test_an_agent_that_ends_a_lost_game_and_takes_my_side_stays_the_policy(game, tmp_path):
    game.drop(one_sided(tmp_path, "x.json", "minimax", "x")).click("policy random")
    (name,) = game.state.loaded
    board = game.click("settings", "side x").press("5").wait().board
    game.click("agent", "lost", f"policy {name}").wait()
    assert (game.state.settings.policy, game.state.match.side) == (name, "O")
    assert game.click("undo").board == board
