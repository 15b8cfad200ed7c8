"""An agent that travels in a link arrives as the same agent, or not at all."""

import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from saved_agents import chances_of

from explain import as_policy, positions
from explain.tictactoe.packing import fingerprint, pack, unpack

LUCK = np.random.default_rng(0)
EMPTY = np.array([[mark == "." for mark in board] for board in positions()])


def agent(weights, seat="either"):
    rows = dict(zip(positions(), weights / weights.sum(axis=1, keepdims=True), strict=True))
    return as_policy({"format": 2, "probabilities": {b: rows[b] for b in positions(seat)}})


ONE_MOVE = np.eye(9)[(LUCK.random(EMPTY.shape) * EMPTY).argmax(axis=1)]
SOME_MOVES = np.maximum(ONE_MOVE, EMPTY * (LUCK.random(EMPTY.shape) < 0.35))
ONE_BOARD = {"X........": [0, 1, 0, 0, 1, 0, 0, 0, 0]}
AGENTS = {
    "any moves": (lambda: agent(SOME_MOVES), 3300),
    "one move": (lambda: agent(ONE_MOVE), 2400),
    "one move as O": (lambda: agent(ONE_MOVE, "o"), 1300),
    "one board": (lambda: as_policy(ONE_BOARD, numbers="weights,not-symmetric"), 100),
    "a function": (lambda: as_policy(lambda view: int(np.argmax(view == 0))), 100),
}


@pytest.mark.parametrize("name", AGENTS)
def test_a_packed_agent_is_short_and_plays_the_same(name):
    make, longest = AGENTS[name]
    policy = make()
    text = pack(policy)
    again = unpack(text, "theirs")
    assert re.fullmatch("[a-z0-9]+", text) and len(text) <= longest
    assert_array_equal(chances_of(again), chances_of(policy))
    assert (again.name, again.seat) == ("theirs", policy.seat)
    assert fingerprint(again) == fingerprint(policy)


def test_an_uneven_split_does_not_fit():
    assert pack(as_policy("casual")) is None


@pytest.mark.parametrize("weights", [ONE_MOVE, SOME_MOVES])
def test_a_cut_or_altered_text_is_refused(weights):
    text = pack(agent(weights, "x"))
    places = [*range(0, len(text), 7), len(text) - 1]
    spoilt = [text[:at] for at in places] + [text + "a", text + "aa", text * 9, "é"]
    spoilt += [text[:at] + "ab"[text[at] == "a"] + text[at + 1 :] for at in places]
    for other in spoilt:
        with pytest.raises(ValueError, match="cut short or damaged"):
            unpack(other, "theirs")


def test_a_fingerprint_survives_saving_and_tells_agents_apart(tmp_path):
    uneven = [agent(EMPTY * LUCK.integers(1, 65, EMPTY.shape)) for _ in range(3)]
    policies = [*map(as_policy, ["casual", "minimax", "q-learner", "q-learner@300"]), *uneven]
    policies += [agent(ONE_MOVE), agent(ONE_MOVE, "x")]
    for policy in policies:
        policy.save(tmp_path / "agent.json")
        assert (tmp_path / "agent.json").read_text() == policy.to_json()
        assert fingerprint(as_policy(tmp_path / "agent.json")) == fingerprint(policy)
        assert re.fullmatch("[a-z0-9]{10}", fingerprint(policy))
    assert len(set(map(fingerprint, policies))) == len(policies)
