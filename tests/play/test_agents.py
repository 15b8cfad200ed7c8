"""Loading, judging and comparing agents, and taking a screen away."""

import monkey
import pygame
import pytest
from player import Player

from explain import Explainer, as_policy, compare, positions
from explain.report.figures import percent, signed
from explain.tictactoe.rules import play, winning_lines
from game import errands
from game.hosts.host import Cancelled, File, Kept
from game.launch import Start, opening, picture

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
    assert game.click("done").board == "....O.X.." and game.state.match.playing


def test_an_agent_that_declines_wins_is_not_cleared(game):
    minimax = as_policy("minimax")

    def modest(board):
        calm = [m == "." and not winning_lines(play(board, c)) for c, m in enumerate(board)]
        declines = any(calm) and sum(calm) < board.count(".")
        return [float(x) for x in (calm if declines else minimax.probabilities(board))]

    policy = as_policy({board: modest(board) for board in positions()})
    assert "No mistakes" in game.open("view=agent").said
    game = Player(opening(Start(link="view=agent", policy=policy))[0])
    assert "No mistakes" not in game.said and "Mistake 1 of" in game.press("w").said


def test_mistakes_go_both_ways_and_start_again_for_another_agent(game):
    ranked = Explainer("q-learner@1000", "casual").mistakes()
    game.open("v=2_moves=a3b2_policy=q-learner-1000").press("w w w").wait()
    assert game.board == ranked[2][0] and "Mistake 3 of" in game.words
    assert game.click("previous").board == ranked[1][0]
    assert game.press("space").click("onward").board == ranked[2][0]
    assert "Mistake 1 of" in game.press("]").click("onward").words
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
    boards = game.app.display.scene.story.boards
    values = [v for result in both.explain(game.board, "sverl-global") for v in result.values]
    depths = [cell.depth for board in boards for cell in board.cells]
    assert depths == pytest.approx([v / max(0.1, *map(abs, values)) for v in values], abs=1e-6)


def test_the_last_file_is_the_one_to_compare_with_and_names_are_told_apart(game, tmp_path):
    for name, text in ("001", monkey.SMALL_FILE), ("100", monkey.Q_FILE):
        game.drop(save(tmp_path, f"tictactoe_policy_epoch_{name}.json", text))
    game.open(game.press("7").wait().report["link"]).click("compare")
    for size in (1280, 720), (320, 568):
        assert "_100" in game.resize(size).words and "_001" in game.words
    assert "epoch_100" in picture(Start(link="view=agent", policy=game.state.player("policy")))[1]


def test_switching_between_two_agents_solves_nothing_again(game, monkeypatch):
    game.press("p").wait().click("policy minimax").wait()
    monkeypatch.setattr(Explainer, "__init__", None)
    assert game.click("policy q-learner", "policy minimax").report["values"]


def test_doubtful_numbers_are_asked_about(game, tmp_path):
    path = save(tmp_path, "doubt.json", monkey.DOUBTFUL_FILE)
    assert (
        "As Q-values it plays the highest. It wins" in game.drop(path).said
        and "As move weights" in game.said
    )
    assert game.press("escape").state.settings.policy == "minimax"
    game.drop(path).click("numbers q").press("c")
    assert game.state.player("policy").probabilities("X........")[4] == 1
    assert pygame.scrap.get_text().endswith(f"--numbers={path}:q")


def test_any_other_doubt_is_asked_about_too(game, tmp_path):
    text = '{"X........": 0.01, ".X.......": 0.48, "..X......": 0.49, "XO.X.....": 0.3}'
    assert "a move left out worth 0.5" in game.drop(save(tmp_path, "v.json", text)).said
    game.click("numbers afterstates,missing=0.5").press("c")
    assert game.state.player("policy").probabilities(".........")[2] == 0
    assert pygame.scrap.get_text().endswith("v.json:afterstates,missing=0.5")


def test_a_file_for_one_seat_sets_it_until_another_policy_plays(game, tmp_path):
    path = save(tmp_path, "x.json", '{".........": [0,0,0,0,1,0,0,0,0]}')
    game.press("7").wait().drop(path)
    assert "It plays X only" in game.said and game.wait().board == "....X...."
    assert game.click("policy minimax").wait().state.settings.seat == "either"
    assert (game.board, game.state.you) == ("....X....", "O")
    assert game.click("undo").wait().board == "....O.X.." and game.state.you == "X"


def test_a_file_takes_the_role_that_was_asked_for_unless_that_was_cancelled(game, flawed_file):
    assert "Expects flawed.json" in game.press("j").drop(flawed_file).words
    game.open("").press("j").app.host._news.append(Cancelled())
    game.wait().drop(flawed_file)
    assert (game.state.settings.policy, game.state.settings.opponent) == ("own", "casual")


@pytest.mark.parametrize("text", monkey.BAD_FILES, ids=len)
def test_a_bad_file_leaves_the_game_untouched(game, tmp_path, text):
    before = game.press("a 7 5 9").state
    assert "bad.json" in game.drop(save(tmp_path, "bad.json", text)).words
    assert game.state == before


def test_a_reload_keeps_files_and_what_was_put_away(game):
    def contents():
        yield
        return monkey.DOUBTFUL_FILE.encode()

    file = File("doubt.json", contents, 7)
    game.press("7").wait().press("r").app.host._news.append(file)
    game.wait().click("numbers q").press("1").wait()
    memo, numbers = errands.memo(game.state)
    link, values = game.report["link"], game.report["values"]
    again = Player()
    again.app.host._news.append(Kept(memo, [file]))
    assert numbers == [7] and again.wait().open(link).report["values"] == values
    assert again.click("undo").board == "....O.X.."


@pytest.mark.parametrize("fault", [ZeroDivisionError, SystemExit])
def test_a_function_that_fails_is_reported_and_the_game_goes_on(fault):
    def only_x(view):
        if view.sum():
            raise fault
        return [1] * 9

    game = Player(opening(Start(policy=as_policy(only_x), settings={"seat": "x"}))[0])
    assert fault.__name__ in game.press("k k").said and game.report["values"] is None
    assert game.press("p").report["values"]


def test_slow_work_shows_as_busy_and_never_as_stale_numbers(game):
    asked = []
    policy = as_policy(lambda view: asked.append(1) or [1] * 9)
    game.open("moves=a1b2c1").app.host.work_seconds = 0
    game.app.change(opening(Start(link="moves=a1b2c1", policy=policy))[0])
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
    assert game.press("s").app.notice.startswith("Cannot write")


def test_copying_gives_a_command(game, flawed_file):
    game.press("7").wait().click("share", "copy").wait()
    assert (
        pygame.scrap.get_text() == "sverl-tac-toe --link v=2_moves=a1b2" and "Copied" in game.words
    )
    game.drop(flawed_file).press("c")
    assert pygame.scrap.get_text().endswith(f"--policy={flawed_file}")
