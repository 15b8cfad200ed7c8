"""Agents of other libraries are asked as their environments ask them, and keep their records."""

import pickle
import random
import re
import sys
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import gymnasium
import numpy as np
import pyspiel
import pytest
import torch
import train_open_spiel
from manual import ROOT
from open_spiel.python import policy as spiel_policy
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import get_all_states, mcts
from open_spiel.python.bots import uniform_random
from pettingzoo.classic.tictactoe import tictactoe
from saved_agents import chances_of, is_won, learnt, spaced
from sb3_contrib import MaskablePPO

from explain import CELL_NAMES, Explainer, as_policy, from_open_spiel, from_pettingzoo, positions

RECIPES = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/your-agent.md").read_text("utf-8"))
GAMES = 1500
GAME = pyspiel.load_game("tic_tac_toe")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    torch.set_num_threads(1)
    torch.manual_seed(0)


def follow(word):
    """Runs the manual's recipe that holds this word, and returns its policy."""
    (recipe,) = (recipe for recipe in RECIPES if word in recipe)
    assert len([line for line in recipe.splitlines() if line]) <= 5
    exec(recipe, names := {})
    return names["policy"]


def assert_record(policy, results):
    """`results` are 1, 0 or −1 for games against Random, half of them in each seat."""
    counts, exact = Counter(results), Explainer(policy, "random").outcomes()
    for result, chance in zip((1, 0, -1), exact, strict=True):
        error = (chance * (1 - chance) / GAMES) ** 0.5
        assert counts[result] / GAMES == pytest.approx(chance, abs=3.5 * error)
    assert exact.win > 0.6  # Random wins 0.44, and so would an agent that was misread.


# PettingZoo


def play_pettingzoo(env, act, seat, luck):
    """One game against Random. Returns the agent's (observation, action) pairs, and its reward."""
    env.reset()
    me, steps = env.possible_agents[seat], []
    while not env.terminations[me]:
        seen = env.observe(env.agent_selection)
        if env.agent_selection == me:
            steps.append((seen, act(seen)))
            env.step(steps[-1][1])
        else:
            env.step(luck.choice(np.flatnonzero(seen["action_mask"])))
    return steps, env.rewards[me]


def results_in_pettingzoo(act):
    env, luck = tictactoe.raw_env(), random.Random(1)
    return [play_pettingzoo(env, act, game % 2, luck)[1] for game in range(GAMES)]


def test_every_position_is_shown_as_pettingzoo_shows_it():
    def key(seen):
        return tuple(
            (name, array.dtype, array.shape, array.tobytes()) for name, array in seen.items()
        )

    env, luck, actions, cells = tictactoe.raw_env(), random.Random(0), {}, []
    for board in positions():
        # As it draws them: action 0 is at the top left, and action 1 is below it.
        squares = [board[3 * (action % 3) + action // 3] for action in range(9)]
        turns = [[at for at in range(9) if squares[at] == mark] for mark in "XO"]
        env.reset()
        for turn in range(9 - board.count(".")):
            env.step(turns[turn % 2].pop())
        seen = env.observe(env.agent_selection)
        action = actions[key(seen)] = luck.choice(np.flatnonzero(seen["action_mask"]))
        cells.append(3 * (action % 3) + action // 3)
    for numbers, answer in (None, int), ("q", np.eye(9).__getitem__):
        policy = from_pettingzoo(lambda seen, f=answer: f(actions[key(seen)]), numbers=numbers)
        assert np.array_equal(chances_of(policy), np.eye(9)[cells])


def test_the_recipe_for_a_dqn(monkeypatch):
    net = torch.nn.Sequential(torch.nn.Linear(18, 64), torch.nn.ReLU(), torch.nn.Linear(64, 9))
    env, luck, memory = tictactoe.raw_env(), random.Random(0), []
    for game in range(1500):
        steps, reward = play_pettingzoo(
            env, lambda seen: luck.choice(np.flatnonzero(seen["action_mask"])), game % 2, luck
        )
        for (seen, action), (then, _) in zip(steps, [*steps[1:], steps[-1]], strict=True):
            planes = seen["observation"].ravel(), then["observation"].ravel()
            memory.append((*planes, then["action_mask"], action, reward, then is seen))
    seen, then, free, action, reward, ends = (
        torch.tensor(np.array(x)) for x in zip(*memory, strict=True)
    )
    optimiser = torch.optim.Adam(net.parameters(), 0.01)
    for _ in range(200):
        best = net(then.float()).detach().masked_fill(free == 0, -9).amax(dim=1)
        error = net(seen.float())[range(len(seen)), action] - torch.where(ends, reward, 0.9 * best)
        optimiser.zero_grad()
        error.square().mean().backward()
        optimiser.step()

    def act(seen):
        q = net(torch.tensor(seen["observation"]).float().flatten())
        return int(q.masked_fill(torch.tensor(seen["action_mask"]) == 0, -torch.inf).argmax())

    monkeypatch.setitem(sys.modules, "my_dqn", SimpleNamespace(net=net))
    policy = follow("torch")
    assert_record(policy, results_in_pettingzoo(act))
    belief = Explainer(policy).explain("." * 9, "belief").full
    assert belief == pytest.approx(net(torch.zeros(18)).max().item())


class AgainstRandom(gymnasium.Env):
    """PettingZoo's game as one player sees it, which is how MaskablePPO is trained on it."""

    def __init__(self):
        self.game, self.luck = tictactoe.raw_env(), random.Random(0)
        self.observation_space = self.game.observation_space("player_1")["observation"]
        self.action_space = self.game.action_space("player_1")

    def action_masks(self):
        return self.game.observe(self.game.agent_selection)["action_mask"]

    def reply(self):
        if self.game.agent_selection != self.me and not self.game.terminations[self.me]:
            self.game.step(self.luck.choice(np.flatnonzero(self.action_masks())))
        return self.game.observe(self.me)["observation"]

    def reset(self, seed=None, options=None):
        self.game.reset()
        self.me = self.luck.choice(self.game.possible_agents)
        return self.reply(), {}

    def step(self, action):
        self.game.step(action)
        return self.reply(), self.game.rewards[self.me], self.game.terminations[self.me], False, {}


def test_the_recipe_for_maskable_ppo():
    options = {"n_steps": 512, "batch_size": 256, "n_epochs": 5, "learning_rate": 0.005, "seed": 0}
    model = MaskablePPO("MlpPolicy", AgainstRandom(), **options).learn(3000)
    model.save("ppo.zip")

    def act(seen):
        masks = seen["action_mask"]
        return model.predict(seen["observation"], action_masks=masks, deterministic=True)[0]

    assert_record(follow("MaskablePPO"), results_in_pettingzoo(act))
    with pytest.raises(ValueError, match="zip archive"):
        as_policy("ppo.zip")


def test_the_recipe_for_a_pickled_table(monkeypatch):
    def choose_move(q_table, board, mark):
        row = q_table.get(("".join(board), mark), {})
        return max((at for at in range(9) if board[at] == " "), key=lambda at: row.get(at, 0))

    q_table = {(spaced(board), mark): q for (board, mark), q in learnt(3000).items()}
    Path("q_table.pkl").write_bytes(pickle.dumps(q_table))
    luck, results = random.Random(0), []
    for game in range(GAMES):
        board, mark = [" "] * 9, "O"
        while " " in board and not is_won("".join(board)):
            mark = "X" if mark == "O" else "O"
            mine, free = mark == "XO"[game % 2], [at for at in range(9) if board[at] == " "]
            board[choose_move(q_table, board, mark) if mine else luck.choice(free)] = mark
        results.append(is_won("".join(board)) * (1 if mine else -1))
    monkeypatch.setitem(sys.modules, "my_player", SimpleNamespace(choose_move=choose_move))
    assert_record(follow("pickle"), results)


# OpenSpiel


def board_of(state):
    return str(state).replace("\n", "").upper()


STATES = {
    board_of(state): state
    for state in get_all_states.get_all_states(
        GAME, include_terminals=False, to_string=str
    ).values()
}


def test_every_position_is_shown_as_open_spiel_shows_it():
    luck = np.random.default_rng(0)
    table = {
        tuple(state.observation_tensor()): dict(
            zip(legal, luck.dirichlet([1] * len(legal)), strict=True)
        )
        for state in STATES.values()
        if (legal := state.legal_actions())
    }
    theirs = SimpleNamespace(
        action_probabilities=lambda state: table[tuple(state.observation_tensor())]
    )
    policy = from_open_spiel(theirs, estimates=lambda state: state.current_player())
    for board in positions():
        chances = theirs.action_probabilities(STATES[board])
        assert policy.probabilities(board) == pytest.approx([chances.get(at, 0) for at in range(9)])
    assert policy.estimates.tolist() == [STATES[board].current_player() for board in positions()]
    uniform = from_open_spiel(spiel_policy.UniformRandomPolicy(GAME))
    assert chances_of(uniform) == pytest.approx(chances_of(as_policy("random")))


def test_a_policy_that_depends_on_the_order_of_moves_is_refused():
    def by_history(state):
        return {cell: 1 + cell * sum(state.history()[:1]) for cell in state.legal_actions()}

    with pytest.raises(ValueError, match="order of the moves"):
        Explainer(from_open_spiel(by_history, numbers="weights"))


def test_a_bot_is_sampled():
    luck = np.random.RandomState(0)
    bot = mcts.MCTSBot(GAME, 2, 30, mcts.RandomRolloutEvaluator(1, luck), random_state=luck)
    with pytest.raises(ValueError, match="samples=50"):
        from_open_spiel(bot).probabilities("." * 9)
    policy = from_open_spiel(bot, samples=20, name="MCTS")
    assert (policy.name, policy.probabilities("XX.OO....")[2]) == ("MCTS", 1)
    assert np.count_nonzero(policy.probabilities("." * 9)) > 1
    second = from_open_spiel(uniform_random.UniformRandomBot(1, luck), samples=400)
    assert second.seat == "o"
    assert second.probabilities("X........")[1:] == pytest.approx(1 / 8, abs=0.06)


def test_an_rl_agent_and_its_saved_table_play_as_it_does_and_lose_the_lost_game():
    learner = train_open_spiel.train()
    policies = from_open_spiel(learner), as_policy("late.json", numbers="only-first=x,split-ties")
    environment = rl_environment.Environment("tic_tac_toe")
    for board in positions("x"):
        environment.set_state(STATES[board])
        theirs = learner.step(environment.get_time_step(), is_evaluation=True).probs
        for policy in policies:
            assert policy.seat == "x" and np.allclose(policy.probabilities(board), theirs)
    step = environment.reset()
    for cell in map(CELL_NAMES.index, Explainer(policies[0]).worst_case().line):
        step = environment.step([cell])
    assert step.rewards == [-1, 1]
