"""The dialog that asks how the agent in a file plays."""

import json
from pathlib import Path

import monkey
import pygame
import pytest

from explain import AmbiguousPolicy, Explainer, as_policy
from explain.report.figures import percent
from explain.tictactoe.packing import fingerprint

AFTERSTATES = {"0,0,0,0,1,0,0,0,0": 0.3}


def save(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return Path(name).resolve()


def offered(game):
    names = [target.spot.name for target in game.canvas.targets]
    return [name.removeprefix("answer ") for name in names if name.startswith("answer ")]


def go_to(game, name):
    while name not in game.targets:
        game.click(f"answer {offered(game)[0]}")
    return game


def test_it_asks_one_question_at_a_time_with_nothing_chosen(game):
    path, words = save("doubt.json", monkey.DOUBTFUL_FILE), []
    game.drop(path)
    while "open file" not in game.targets:
        with pytest.raises(AmbiguousPolicy) as doubt:
            as_policy(path, numbers=",".join(words))
        first, *later = doubt.value.questions
        assert first.text in game.said and not any(each.text in game.said for each in later)
        assert "the table alone" in game.said and offered(game) == list(first.answers)
        for word, meaning in first.answers.items():
            assert set(game.written_on(f"answer {word}")) == {meaning, first.code[word]}
        assert not any(part.lit for part in game.parts)
        assert game.state == game.press("return").state and not game.state.loaded
        words.append(offered(game)[0])
        game.click(f"answer {words[-1]}")
    assert len(words) > 2 and game.press("return").state.loaded


def test_the_answers_decide_the_record_the_agent_and_the_command(game):
    path = save("doubt.json", monkey.DOUBTFUL_FILE)
    assert not game.drop(path).press("escape").state.imports and not game.state.loaded
    for word in "q", "weights":
        asked = game.drop(path).answer(word, opens=False).said
        policy = game.click("open file").state.player("policy")
        assert (policy.probabilities("X........")[4] == 1) == (word == "q")
        assert f"Random: wins {percent(Explainer(policy).outcomes('random').win, 1)}" in asked
        numbers = game.press("c") and pygame.scrap.get_text().rpartition(":")[2].strip("'")
        assert fingerprint(as_policy(path, numbers=numbers)) == fingerprint(policy)


def test_back_takes_back_the_last_answer(game):
    said = game.drop(save("doubt.json", monkey.DOUBTFUL_FILE)).said
    assert "question before" not in game.targets
    assert game.click("answer q").said != said and game.click("question before").said == said


@pytest.mark.parametrize("by_touch", [True, False])
def test_a_missing_move_can_be_worth_any_number(game, by_touch):
    game.resize((320, 568) if by_touch else (1280, 720))
    path = save("values.json", json.dumps(AFTERSTATES))
    go_to(game.drop(path), "another number").tap("another number")
    assert "use number" not in game.targets
    keys = ["1", "0", "0", ".", "2", "7", "backspace", "5", "-"]
    if by_touch:
        game.tap(*(f"key {key}" for key in keys), "use number")
    else:
        game.press(" ".join([*keys, "return"]))
    policy = game.answer().state.player("policy")
    assert "worth -100.25" in policy.reading and policy.estimates.min() == -100.25
    assert game.board.count(".") >= 8  # The digits played no move.


def test_an_author_with_a_default_of_0_and_a_loop_gets_that_agent(game):
    game.drop(save("values.json", json.dumps(AFTERSTATES)))
    policy = game.answer("missing=0", "values-only", "last-tie").state.player("policy")
    assert policy.probabilities(".........")[4] == policy.probabilities("O...X....")[8] == 1


def test_the_agent_tab_asks_again_and_the_new_answers_replace_the_old(game):
    game.drop(save("doubt.json", monkey.DOUBTFUL_FILE)).answer("q")
    game.click("reread", "change q").answer("weights")
    assert game.state.player("policy").probabilities("X........")[4] < 1
    assert len(game.state.loaded) == 1


@pytest.mark.parametrize("changes", [[], ["change q"]])
def test_two_files_of_one_name_keep_their_ages_when_one_is_asked_about_again(game, changes):
    game.drop(save("model.json", monkey.DOUBTFUL_FILE)).answer("q")
    older = game.state.settings.policy
    game.drop(save("model.json", monkey.Q_FILE)).answer().click(f"policy {older}")
    game.click("reread", *changes).answer("weights")
    assert game.written_on(f"policy {game.state.settings.policy}") == ["model (older)"]
