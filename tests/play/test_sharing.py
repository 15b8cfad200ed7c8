"""Sending one's own agent in a link, and what a page keeps over a reload."""

import json
import re
from pathlib import Path

import monkey
import numpy as np
import pytest
from player import Player

from explain import as_policy, positions
from explain.tictactoe.packing import fingerprint, pack
from game.hosts.host import File, Kept
from game.saved import link


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Player(page="")


def saved(name, policy):
    as_policy(policy).save(name)
    return Path(name)


def uneven(name, seed):
    """The file of an agent that a link cannot hold."""
    weights = np.random.default_rng(seed).random((4520, 9))
    table = dict(zip(positions(), weights.tolist(), strict=True))
    return saved(name, as_policy(table, numbers="weights,begins=x,by-rows"))


def test_a_link_holds_an_agent_that_splits_evenly(page):
    page.drop(saved("mine é.json", "q-learner@1000")).press("7").wait().press("c").wait()
    text, values, said = page.app.host.copied, page.report["values"], page.said
    assert "It holds mine é.json" in said and "no Belief" in said
    assert len(text) <= 4000 and re.fullmatch("[a-z0-9_=-]+", text)
    colleague = Player(page=text)
    assert colleague.report["values"] == pytest.approx(values) and "mine é.json" in colleague.said
    assert colleague.state.player("policy").estimates is None
    assert colleague.reload().report["values"] == pytest.approx(values)


def test_a_cut_link_never_opens_as_another_agent_or_screen(page, flawed_file):
    text = page.drop(flawed_file).press("7").wait().report["link"]
    for end in [*range(len("v=2_policy=own") + 1, 200), *range(200, len(text), 37), len(text) - 1]:
        assert "broken" in link.follow(text[:end], page.state)[1], text[:end]
    changed = text[:900] + ("b" if text[900] == "a" else "a") + text[901:]
    assert "broken" in link.follow(changed, page.state)[1]


def test_a_link_shows_its_own_agent_and_not_the_file_that_the_reader_has(page, flawed_file):
    text, values = page.drop(flawed_file).report["link"], page.report["values"]
    colleague = Player(page="").drop(saved("flawed.json", "random"))
    assert colleague.open(text).report["values"] == pytest.approx(values)
    assert colleague.open("v=2_policy=own").report["values"] is None


def test_a_link_leaves_out_an_agent_that_is_not_on_screen(page, flawed_file):
    assert page.drop(flawed_file).click("policy minimax").report["link"] == "v=2_view=agent"


def test_another_agent_goes_as_a_link_and_a_file_and_the_link_waits_for_that_file(page):
    page.drop(uneven("soft.json", 1)).press("w w").click("share", "copy").wait()
    host, values = page.app.host, page.report["values"]
    ((name, contents),) = host.saved.items()
    Path(name).write_bytes(contents)
    colleague = Player(page=host.copied).wait()
    assert "Waiting for a file" in colleague.words and "soft.json" in colleague.said
    assert "another agent" in colleague.drop(uneven("soft.json", 2)).said
    assert colleague.report["values"] is None and colleague.reload().report["values"] is None
    assert colleague.drop(name).report["values"] == pytest.approx(values)
    assert "Mistake 2 of" in colleague.said


def test_the_original_file_opens_for_a_waiting_link_with_no_questions(page):
    Path("doubt.json").write_text(monkey.DOUBTFUL_FILE)
    page.drop("doubt.json").answer("weights").press("7").wait()
    text, values = page.report["link"], page.report["values"]
    assert Player(page=text).drop("doubt.json").report["values"] == pytest.approx(values)


def test_nothing_moves_while_a_link_waits_for_its_file(page, flawed_file):
    page.open("v=2_moves=a1_policy=own").wait().press("space 1").wait()
    assert page.board == "......X.." and page.drop(flawed_file).wait().board.count(".") == 7


def test_two_agents_that_do_not_both_fit_make_the_link_wait_for_one(page, flawed_file):
    page.drop(flawed_file, saved("other.json", "q-learner@10000"))
    assert len(page.report["link"]) <= 4000
    assert link.read(page.report["link"])[0].player("policy").probabilities("X........")[4]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("first", ["q-learner@1000", "uneven"])
def test_both_files_can_be_dropped_on_a_link_that_waits_for_its_rival(page, first, order):
    paths = [uneven("a.json", 1) if first == "uneven" else saved("a.json", first)]
    paths.append(uneven("b.json", 2))
    text, values = page.drop(*paths).report["link"], page.report["values"]
    colleague = Player(page=text)
    assert "Waiting for a file" in colleague.words
    assert "another agent" in colleague.drop(paths[1], uneven("c.json", 3)).said
    assert colleague.drop(*paths[::order]).report["values"] == pytest.approx(values)
    assert colleague.state.lens.compares and len(colleague.state.loaded) == 2


def test_share_from_belief_offers_the_file_and_the_link_waits_for_it(page):
    page.drop(saved("mine.json", "q-learner@1000")).press("7").wait()
    page.open(page.report["link"].replace("_view=agent", "") + "_method=belief")
    assert "It needs mine.json" in page.click("share").said
    host, values = page.click("copy").wait().app.host, page.report["values"]
    ((name, contents),) = host.saved.items()
    Path(name).write_bytes(contents)
    colleague = Player(page=host.copied)
    assert colleague.report["values"] is None
    assert colleague.drop(name).report["values"] == pytest.approx(values)
    assert colleague.state.method.name == "belief"


def test_share_says_what_the_link_will_show_otherwise(page):
    assert "It opens this screen." in page.click("share").said
    said = page.open("v=2_challenge=3_moves=a1b2").click("share").said
    assert "this challenge, unsolved" in said and "It opens this screen" not in said
    page.open("v=2_moves=a1b2_guess=on").press("2")
    assert "until the reader has guessed" in page.click("share").said


def test_a_function_goes_into_a_link_if_it_picks_one_move():
    policy = as_policy(lambda view: int(np.flatnonzero(view.ravel() == 0)[-1]))
    state = link.read(link.for_agent(policy, "X........"))[0]
    assert state.explained == "X........" and state.player("policy").probabilities("X........")[8]
    with pytest.raises(ValueError, match="as a file"):
        link.for_agent(as_policy(lambda view: range(1, 10), numbers="weights"))


@pytest.mark.parametrize(
    ("address", "keys"),
    [
        ("v=2_guess=on", "2"),
        ("v=2_policy=q-learner-1000", "w w ]"),
        ("v=2_policy=q-learner-1000", "p"),
        ("", "7 9 a"),
        ("v=2_tour=3", "7"),
        ("v=2_challenge=7_hint=on", "1 4"),
        ("", "e"),
    ],
)
def test_a_reload_gives_the_same_screen(address, keys):
    page = Player(page=address).press(keys).wait().wait()
    assert page.pixels() == page.reload().wait().pixels()


def test_a_reload_keeps_an_open_question_with_its_answers(page):
    Path("doubt.json").write_text(monkey.DOUBTFUL_FILE)
    said = page.drop("doubt.json").click("answer weights").said
    assert page.reload().said == said and "answer weights" not in page.targets
    assert page.answer().state.player("policy").probabilities("X........")[4] < 1


def test_without_its_file_a_reloaded_agent_is_what_a_link_would_hold(page, flawed_file):
    values = page.drop(flawed_file).report["values"]
    assert page.reload(keeps_files=False).report["values"] == pytest.approx(values)
    assert "Waiting" in page.drop(uneven("soft.json", 1)).reload(keeps_files=False).words


def test_an_address_that_changed_is_followed_and_the_old_game_is_kept(page):
    kept = page.press("7").wait().wait().app.host.kept
    page.open("").app.host._news.append(kept)
    assert page.open("v=2_moves=a3b2").board == "X...O...."
    assert page.click("undo").board == "....O.X.."


def test_what_a_browser_kept_in_version_1_opens_whole(page, flawed_file):
    files = [
        File("doubt.json", monkey.DOUBTFUL_FILE.encode, 7),
        File("flawed.json", flawed_file.read_bytes, 8),
    ]
    memo = {"files": {"policy": [7, "q"], "rival": [8, None]}, "put_away": ["v=2_moves=a1b2"]}
    page.app.host.files = {file.number: file for file in files}
    page.app.host._news.append(Kept(json.dumps(memo), files))
    page.open("v=2_moves=a3b2_policy=own_seat=o_view=agent")
    assert "answer q" not in page.targets
    page.reload().answer()  # That store did not keep all the answers.
    for _ in "as migrated", "as kept again":
        assert not page.state.imports and page.board == "X...O...."
        assert page.state.player("policy").probabilities("X........")[4] == 1
        assert "flawed.json" in page.words
        page.reload()
    assert page.click("undo").board == "....O.X.."


def format_1(name):
    """A file in format 1, and the agent that release 1.0.0 took it for."""
    weights = np.random.default_rng(0).integers(1, 9, (4520, 9)).tolist()
    if name == "even.json":  # A link can hold this one.
        weights = [(as_policy("minimax").probabilities(b) > 0).tolist() for b in positions()]
    table = dict(zip(positions(), np.array(weights, dtype=int).tolist(), strict=True))
    Path(name).write_text(json.dumps(table))
    return File(name, Path(name).read_bytes, 1), as_policy({"format": 2, "probabilities": table})


def as_release_3_wrote(file, agent):
    """The agent's name, and what a link or the store has for it. It has no answers."""
    about = f"{fingerprint(agent)}\n\n{file.name}"
    return f"own{fingerprint(agent)}", f"{about.encode().hex()}-{pack(agent) or ''}-end"


def is_whole(page, agent):
    opened = page.state.player("policy")
    return not page.state.imports and opened.to_json() == agent.to_json()


def test_a_file_in_format_1_opens_whole_after_its_questions(page):
    file, agent = format_1("old.json")
    assert is_whole(page.drop(file.name).answer("weights", "begins=x"), agent)
    assert is_whole(page.reload(), agent)


def test_so_does_one_that_a_link_waits_for(page):
    file, agent = format_1("old.json")
    name, text = as_release_3_wrote(file, agent)
    assert is_whole(page.open(f"v=2_policy={name}_{name}={text}").drop(file.name), agent)
    colleague = Player(page="policy=own").drop(file.name)  # Version 1 had no fingerprints.
    assert is_whole(colleague.answer("weights", "begins=x"), agent)


@pytest.mark.parametrize("words", [None, "weights", "afterstates"])
def test_so_does_one_that_version_1_of_the_store_kept(page, words):
    file, agent = format_1("old.json")
    memo = {"files": {"policy": [1, words]}, "put_away": []}
    page.app.host.files = {1: file}
    page.app.host._news.append(Kept(json.dumps(memo), [file]))
    assert page.open("v=2_moves=a3b2_policy=own").report["values"] is None
    assert is_whole(page.answer("weights", "begins=x"), agent) and page.board == "X...O...."


@pytest.mark.parametrize("file_name", ["old.json", "even.json"])
def test_so_does_one_that_version_2_of_the_store_kept(page, file_name):
    file, agent = format_1(file_name)
    name, text = as_release_3_wrote(file, agent)
    memo = json.loads(Path(__file__).with_name("store_v2.json").read_text())
    memo["settings"]["policy"] = name
    memo |= {"agents": {name: [1, None, text]}, "tour": None}
    page.app.host.files = {1: file}
    page.app.host._news.append(Kept(json.dumps(memo), [file]))
    assert is_whole(page.open(memo["link"]), agent) and is_whole(page.reload(), agent)
    assert page.state.player("policy").name == file_name


def test_what_a_browser_kept_in_version_2_opens_whole(page):
    memo = Path(__file__).with_name("store_v2.json").read_text()
    page.app.host._news.append(Kept(memo, []))
    page.open(json.loads(memo)["link"])
    assert "Tour, step 2" in page.words
    assert (
        "It plays as if the left column did not count" in page.press("t").said
        and page.board == "X...O...."
    )
    assert "Minimax wins" in page.click("undo").words


@pytest.mark.parametrize("memo", ["{}", "null", "[", '{"version": 2}'])
def test_a_kept_text_that_cannot_be_read_leaves_the_link_to_open(page, memo):
    page.app.host._news.append(Kept(memo, []))
    assert page.open("v=2_moves=a3b2").board == "X...O...." and "could not be opened" in page.said


def test_older_and_newer_stay_with_their_agents_in_a_link(page):
    for games in 300, 3000:
        as_policy(f"q-learner@{games}").save("q.json", "x")
        page.drop("q.json")
    records = page.click("compare").said.partition("Against")[2].partition("Compare with")[0]
    assert "q (older) as X" in records and records in Player(page=page.report["link"]).said
