"""Links are a promise: those listed here must open the same way in every later release."""

import re
import tomllib
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explain import Settings
from game.opening import OPENING
from game.saved import link
from game.state.history import History
from game.state.model import Match

State = partial(replace, OPENING)
THREAT = History(moves=(6, 4, 8), movers=("you", "minimax", "you"), at=3)
VERSION_1 = tomllib.loads(Path(__file__).with_name("links_v1.toml").read_text())
VERSION_2 = {
    "": State(),
    "v=2_moves=a1b2c1": State(match=Match(THREAT)),
    "v=2_moves=a1b2c1_by=you-you-minimax_at=1_side=o_cell=c3": State(
        match=Match(replace(THREAT, movers=("you", "you", "minimax"), at=1), side="O"),
        selected=2,
    ),
    "v=2_board=----O-X-X_moves=b1_mode=analyse": State(
        match=Match(History("....O.X.X", (7,), ("you",), 1), playing=False)
    ),
    "v=2_policy=q-learner-300_opponent=random_hidden=uniform_gamma=0p9_loss=-0p5_seat=o": State(
        settings=Settings("q-learner@300", "random", "uniform", 0.9, -0.5, "o")
    ),
    "v=2_rival=casual_view=compare": State(rival="casual", lens_name="compare"),
    "v=2_method=shapley_view=blindfold_hide=a3c1_move=b2": State(
        chosen_method="shapley", lens_name="blindfold", seen=0b011_111_110, move=4
    ),
    "v=2_moves=a1b2c1_by=qlearner300-mystery7-other": State(
        match=Match(replace(THREAT, movers=("q-learner@300", "mystery7", "other")))
    ),
}
RELEASED = tomllib.loads(Path(__file__).with_name("links_v2.toml").read_text())


def read(text):
    return replace(link.read(text)[0], variants={}, learners={})


@pytest.mark.parametrize("text", VERSION_1 | RELEASED)
def test_a_released_link_opens_the_screen_that_it_did(game, text):
    expected = (VERSION_1 | RELEASED)[text]
    rewritten = game.open(text).report["link"]
    for _ in "as read", "as rewritten":
        assert game.board == expected["board"] and not game.app.notice
        assert game.report["values"] == pytest.approx(expected["values"], abs=1e-4)
        game.open(rewritten)


def test_version_1_keeps_its_auto_reply_and_its_mistake(game):
    assert game.open("moves=a1_auto=on").wait().press("5").wait().board.count(".") == 6
    assert "Mistake" in game.open("board=X--------_policy=random_review=on").words


@pytest.mark.parametrize("text", VERSION_2)
def test_version_2(text):
    assert read(text) == VERSION_2[text] and link.write(VERSION_2[text]) == text


def test_a_tour_link_keeps_the_users_game():
    state = read("v=2_moves=a1b2c1_tour=3")
    assert (state.underway.progress.number, state.underway.home.history) == (3, THREAT)
    assert link.write(state) == "v=2_moves=a1b2c1_tour=3"


@pytest.mark.parametrize(
    "text",
    [
        "https://a.example/x_y/?q=1#v=2_moves=a1b2c1",
        "#V=2_MOVES=A1B2C1",
        "v=2&moves%3Da1b2c1&gamma=1.0_",
        *(f"v=2_moves=a1b2c1{end}" for end in (".", ")", ").", "%29,", ">", "...", '"')),
    ],
)
def test_links_as_people_paste_them(text):
    assert read(text) == State(match=Match(THREAT))


@pytest.mark.parametrize("end", ["", ".", ")."])
def test_a_boards_own_dots_stay(end):
    assert read(f"board=X........{end}").history.board == "X........"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("moves=a1a1", "Move 2, a1, cannot be played: the cell is taken"),
        ("moves=a3a2b3b2c3c1", "the game is over"),
        ("moves=a1b", "Unknown cell 'b'"),
        ("moves=a1_at=5", "Unknown at"),
        ("moves=a1_moves=b2", "twice"),
        ("gamma=2", "gamma is 2"),
        ("loss=nan", "loss is nan"),
        ("policy=os:getcwd", "Unknown policy"),
        ("policy=flawed.json", "Unknown policy"),
        ("policy=q-learner-99999", "Unknown policy"),
        ("v=3_moves=a1", "Unknown link version"),
        ("v=2_moves=a1b2_by=you", "one player for each move"),
        ("v=2_challenge=18", "Unknown challenge"),
        ("v=2_puzzle=13", "Unknown puzzle"),
        ("v=2_budget=3", "Unknown budget"),
        ("v=2_puzzle=1_hide=a1c1", "to hide 1, but it hides 2"),
        ("v=2_puzzle=5_hide=a1_verdict=on", "to hide 2, but it hides 1"),
        ("debug", "not a setting"),
        pytest.param("x" * 5000, "longer than", id="long"),
    ],
)
def test_a_broken_link_gives_a_new_game_and_says_why(text, why):
    state, remark = link.follow(text, State(match=Match(THREAT)))
    assert why in remark and state == State()


def test_what_a_link_cannot_bring_is_said():
    state, remark = link.read("moves=a1b2c1_policy=own_future=1")
    assert state.history.moves == THREAT.moves and state.missing and "future" in remark


ACTIVITY_KEYS = [key for each in OPENING.activities.values() for key in each.link_keys]
junk = st.sampled_from(["a1b2", "1", "0p5", "-1", "1e400", "on", "own", "x", "pairs", "shapley"])
items = st.builds(
    "{}={}".format,
    st.sampled_from([*link.READERS, *link.USUAL, *ACTIVITY_KEYS, "v", "auto"]),
    junk | st.text(max_size=4),
)


@given(st.text() | st.lists(items, max_size=3).map("_".join))
def test_any_text_is_a_screen_or_a_value_error(text):
    try:
        written = link.write(read(text))
    except ValueError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert re.fullmatch(r"[A-Za-z0-9_=-]*", written)
        assert link.write(read(written)) == written
