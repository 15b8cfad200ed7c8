"""Links are a promise: those listed here must open the same way in every later release."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explain import Settings
from game.state import link
from game.state.history import History
from game.state.model import State

PAPER = History(moves=(6, 4, 8), at=3)
RELEASED = {
    "": State(),
    "moves=a1b2c1": State(history=PAPER),
    "moves=a1b2c1_at=1_cell=c3_auto=on": State(history=PAPER.go_to(1), selected=2, auto=True),
    "board=----O-X-X_moves=b1": State(history=History("....O.X.X", (7,), 1)),
    "policy=q-learner-1000_opponent=random_hidden=uniform_gamma=0p9_loss=-0p5_seat=o": State(
        Settings("q-learner@1000", "random", "uniform", 0.9, -0.5, "o")
    ),
    "method=sverl-global_view=pairs": State(
        method="sverl-global", sverl="sverl-global", lens="pairs"
    ),
    "method=shapley_view=blindfold_hide=a3c1_move=b2": State(
        method="shapley", lens="blindfold", seen=0b011_111_110, pinned=4
    ),
    "board=X--------_review=on": State(history=History("X........"), reviewing=True),
}


@pytest.mark.parametrize("text", RELEASED)
def test_released_links(text):
    assert link.read(text) == RELEASED[text]
    assert link.write(RELEASED[text]) == text


def test_a_tour_link_keeps_the_users_game():
    state = link.read("moves=a1b2c1_tour=3")
    assert (state.tour.step, state.tour.saved.history) == (2, PAPER)
    assert link.write(state) == "moves=a1b2c1_tour=3"


@pytest.mark.parametrize(
    "text",
    ["https://a.example/x_y/?q=1#moves=a1b2c1", "#MOVES=A1B2C1", "moves%3Da1b2c1&gamma=1.0_"],
)
def test_links_as_people_paste_them(text):
    assert link.read(text) == State(history=PAPER)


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
        ("debug", "not a setting"),
        pytest.param("x" * 5000, "longer than", id="long"),
    ],
)
def test_a_broken_link_gives_a_new_game_and_says_why(text, why):
    state = link.follow(text, State(history=PAPER))
    assert why in state.notice and replace(state, notice="") == State()


def test_what_a_link_cannot_bring_is_said():
    state = link.read("moves=a1b2c1_policy=own_future=1")
    assert state.history == PAPER and "own policy" in state.notice and "future" in state.notice


junk = st.sampled_from(["a1b2", "1", "0p5", "-1", "1e400", "on", "own", "x", "pairs", "shapley"])
items = st.builds("{}={}".format, st.sampled_from(list(link.READERS)), junk | st.text(max_size=4))


@given(st.text() | st.lists(items, max_size=3).map("_".join))
def test_any_text_is_a_screen_or_a_value_error(text):
    try:
        written = link.write(link.read(text))
    except ValueError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert re.fullmatch(r"[A-Za-z0-9_=-]*", written)
        assert link.write(link.read(written)) == written
