"""The command line, mostly as a real process with no display."""

import csv
import json
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest
from saved_agents import FILES, declines_wins, perfect

from explain import CELL_NAMES, METHODS, Explainer, as_policy, compare, positions
from game import __version__, launch
from game.cli import main
from game.saved import link
from game.shell import command_line

BOARD = "....O.X.X"
PROGRAM = [sys.executable, str(Path(__file__).parents[2] / "main.py")]
UNSET = ("SDL_VIDEODRIVER", "PYGAME_HIDE_SUPPORT_PROMPT", "DISPLAY", "WAYLAND_DISPLAY", "NO_COLOR")
UNSET += ("XDG_RUNTIME_DIR",)
BARE = {name: value for name, value in os.environ.items() if name not in UNSET} | {"TERM": "xterm"}
AGENT = """
print("loading")
def act(view):
    return [1 / 9] * 9
def uneven(view):
    return [cell / 45 for cell in range(1, 10)]
def choose(board, mark):
    print("thinking")
    return board.index(" ")
MARKED = __import__("explain").from_marks(choose)
def leave(view):
    raise SystemExit(0)
def guess(view):
    return __import__("random").choice([cell for cell in range(9) if not view[cell]])
TABLE = {(tuple("    O X X"), 7): 0.0, (tuple("    O X X"), 0): -1.0, (tuple("X        "), 8): -1.0}
def as_x(view):
    assert view.sum() == 0
    return [1 / 9] * 9
"""
PERFECT = "q,begins=x,split-ties"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's terminals and signals")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("my_agent.py").write_text(AGENT)
    Path("broken_agent.py").write_text("raise SystemExit('no\\nway')")


@pytest.fixture
def call(capsys):
    def call(line):
        assert main(shlex.split(line)) == 0
        return capsys.readouterr().out

    return call


@pytest.fixture
def positive():
    """A perfect agent whose Q-values could be taken for weights. `PERFECT` opens it."""
    table = {board: {c: (v + 1) / 2 for c, v in q.items()} for board, q in perfect().items()}
    Path("positive.json").write_text(FILES["spaces.json"](table))
    return "positive.json"


def run(*arguments, **environment):
    return subprocess.run([*PROGRAM, *arguments], capture_output=True, env=BARE | environment)


@pytest.mark.parametrize(
    "board", [BOARD, "----O-X-X", "-- ----o-x-x", "--- -0- x-x", "'.../.O./X.X'"]
)
def test_explain(call, board):
    text = call(f"explain --gamma 1 {board}")
    assert "1  X +0.28   . +0.12   X +0.28" in text and "scores -0.83" in text


@pytest.mark.parametrize(
    "board", ["--X------", "-X-------", "--O-X----", "---------", "-x-/---/---"]
)
def test_boards_that_look_like_options(call, board):
    expected = board.upper().replace("-", ".").replace("/", "")
    assert json.loads(call(f"explain {board} --json --loss -1e-1"))["board"] == expected


@pytest.mark.parametrize("method", METHODS)
def test_json(call, method):
    settings = {"policy": "q-learner@100", "opponent": "random", "hidden": "uniform"}
    settings |= {"gamma": 0.9, "loss": 0.0, "seat": "o"}
    options = " ".join(f"--{name} {value}" for name, value in settings.items())
    found = json.loads(call(f"explain {BOARD} --json --method {method} {options}"))
    result = Explainer(**settings).explain(BOARD, method)
    assert found.items() >= {"board": BOARD, "method": method, **settings}.items()
    for name in "values", "baseline", "full":
        assert found[name] == getattr(result, name).tolist()
    assert "real positions only" in found["notes"][-1]


def test_another_move(call):
    assert "choice of c3" in call(f"explain {BOARD} --method shapley --move C3")


def test_standard_output_holds_only_the_result():
    done = run("explain", BOARD, "--json", "--png", "why.png", "--policy", "my_agent:act")
    assert json.loads(done.stdout)["policy"] == "my_agent:act"
    assert pygame.image.load("why.png").get_size() == (1920, 1080)


def test_a_one_seat_function_needs_its_seat():
    assert b"AssertionError" in run("mistakes", "--policy", "my_agent.py:as_x").stderr
    assert run("mistakes", "--policy", "my_agent:as_x", "--seat", "x").returncode == 0


@pytest.mark.parametrize("method", ["sverl-global", "shapley"])
def test_tables(call, method):
    table = Explainer().explain_all(method)
    assert call(f"table --method {method} --out t.CSV") == call(
        f"table --method {method} --out t.npz"
    )
    rows = list(csv.DictReader(Path("t.CSV").read_text().splitlines()))
    assert tuple(row["board"] for row in rows) == positions()
    suffix, pick = ("_for_b1", (..., 7)) if method == "shapley" else ("", ...)
    values = [[float(row[name + suffix]) for name in CELL_NAMES] for row in rows]
    assert values == table.values[pick].tolist()
    assert [float(row["full" + suffix]) for row in rows] == table.full[pick].tolist()
    assert list(rows[0])[-2:] == [f"full{suffix and '_for_c1'}", "met"]
    assert {row["board"] for row in rows if row["met"] == "1"} == set(Explainer().visits())
    with np.load("t.npz") as stored:
        assert (stored["format"], stored["met"].sum()) == (2, 868)
        assert (stored["values"] == table.values).all() and tuple(stored["boards"]) == positions()
        assert json.loads(str(stored["settings"]))["policy"] == "minimax"


def test_a_failed_write_keeps_the_old_file(monkeypatch, capsys):
    def full_disk(path, data):
        path.touch()
        raise OSError(28, "No space left on device")

    Path("t.csv").write_text("old")
    before = set(Path().iterdir())
    monkeypatch.setattr(Path, "write_bytes", full_disk)
    assert main(["table", "--out", "t.csv", "--force"]) == 2
    assert Path("t.csv").read_text() == "old" and set(Path().iterdir()) == before
    assert "No space" in capsys.readouterr().err


def test_mistakes(call, flawed_file):
    assert "No mistakes" in call("mistakes")
    assert f"1. {Explainer(flawed_file).mistakes()[0][0]}" in call(
        f"mistakes --policy {flawed_file}"
    )
    found = json.loads(call(f"mistakes --json --policy {flawed_file}"))
    explainer = Explainer(flawed_file)
    assert [(each["board"], each["cost"]) for each in found["mistakes"]] == explainer.mistakes()
    assert (found["rates"], found["loss"]) == (explainer.outcomes()._asdict(), -1)


def test_an_agent_that_can_be_beaten_is_not_cleared(call):
    as_policy(declines_wins).save("declines.json")
    text = " ".join(call("mistakes --policy declines.json").split())
    assert "No mistakes" not in text and "A blunder" in text and "A game that it loses" in text
    assert all(f" {end}." in text for end in ("against Random", "against Minimax", "worst case"))
    found = json.loads(call("mistakes --policy declines.json --json"))
    explainer = Explainer(declines_wins)
    assert (found["mistakes"], found["blunders"]) == ([], explainer.blunders())
    assert found["worst_case"]["loss"] == 1
    assert tuple(found["worst_case"]["line"]) == explainer.worst_case().line
    assert found["against"]["random"] == pytest.approx(explainer.outcomes("random")._asdict())


def test_numbers(call, capsys, positive):
    for role in "policy", "opponent":
        assert main(["mistakes", f"--{role}", positive]) == 2
        assert "as in --numbers q,begins=x,first-tie\n" in capsys.readouterr().err
        assert "Read as Q-values" in call(f"mistakes --{role} {positive} --numbers {PERFECT}")
    call("convert --policy casual --out casual.json")
    text = call(f"mistakes --policy {positive} --numbers {PERFECT} --opponent casual.json")
    assert "Read as Q-values" in text and "Opponent" not in text


def test_numbers_for_one_of_two_agents(call, capsys, positive):
    Path("after.json").write_text('{"XO.......": 0.5, "OX.......": -0.5}')
    as_policy("casual").save("weights.json")
    assert main(["compare", "after.json", positive, "--numbers", PERFECT]) == 2
    assert "as in --numbers after.json:only-second=o," in capsys.readouterr().err
    assert main(["compare", "weights.json", positive]) == 2
    assert f"--numbers {positive}:q,begins=x,first-tie" in capsys.readouterr().err
    text = call(f"compare weights.json {positive} --numbers {positive}:{PERFECT}")
    assert "weights.json" in text and "Read as Q-values" in text
    assert main(["compare", "weights.json", positive, "--numbers", "other.json:q"]) == 2


def test_the_worst_case_says_when_it_is_not_about_losing(call):
    assert "in the worst case for its score" in call("mistakes --policy casual --loss 1")
    assert "in the worst case." in call("mistakes --policy casual")


def test_belief_stands_beside_the_true_value(call, positive):
    line = f"explain {BOARD} --method belief --policy {positive} --numbers {PERFECT}"
    assert "It believes +0.50. Its true value against Minimax is 0.00." in call(line)
    found = json.loads(call(f"{line} --json"))
    assert (found["full"], found["true_value"]) == (pytest.approx(0.5), 0)


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (f"positive.json --numbers {PERFECT}", "It believes +0.50"),
        ("my_agent:guess --samples 3 --seat o", "an estimate, from 3 samples"),
        ("my_agent:TABLE --numbers as-listed,listed-moves,split-ties", "leaves out"),
    ],
)
def test_convert(call, positive, source, said):
    assert call(f"convert --policy {source} --out agent.json") == ""
    method = "belief" if "believes" in said else "value"
    assert said in " ".join(call(f"explain {BOARD} --policy agent.json --method {method}").split())


def test_compare(call, flawed_file):
    both = compare(flawed_file, "minimax", opponent="casual")
    top = both.disagreements()[0][0]
    line = f"compare {flawed_file} minimax --opponent casual"
    text = call(f"{line} --png both.png")
    assert f"1. {top}" in text and text.count("worst case") == text.count("What is seeing") == 2
    assert pygame.image.load("both.png").get_size() == (1920, 1080)
    found = json.loads(call(f"{line} ----O-X-X --method shapley --json"))
    assert [tuple(each.values()) for each in found["disagreements"]] == both.disagreements()
    for side, result in zip(("first", "second"), both.explain(BOARD, "shapley"), strict=True):
        assert found[side]["values"] == result.values.tolist()
    assert found["first"]["worst_case"]["loss"] > found["second"]["worst_case"]["loss"] == 0
    assert "play alike" in call("compare minimax minimax")


@pytest.mark.parametrize(
    "line",
    [
        "convert --policy random --out mine.json",
        "table --out mine.csv",
        "table --out mine.npz",
        f"explain {BOARD} --png mine.png",
        "compare random minimax --png mine.png",
    ],
)
def test_any_file_is_replaced_only_by_force(call, capsys, line):
    path = Path(line.split()[-1])
    call(line)
    ours = path.read_bytes()
    for before in ours, ours + b"my notes", b'{"X........": {"4": 0.5}}', b"":
        path.write_bytes(before)
        assert main(line.split()) == 2
        assert "--force" in capsys.readouterr().err and path.read_bytes() == before
    path.write_text("mine")
    call(f"{line} --force")
    assert path.read_bytes()[:4] == ours[:4]


def test_a_file_that_appears_while_the_command_runs_is_kept():
    Path("ag.py").write_text("open('t.csv', 'w').write('mine')\nact = lambda view: [1 / 9] * 9")
    assert main(["table", "--out", "t.csv", "--policy", "ag:act"]) == 2
    assert Path("t.csv").read_text() == "mine"


def test_a_mystery_agent_goes_by_its_name(call, opened):
    found = json.loads(call("mistakes --policy mystery7 --json"))
    assert (found["policy"], found["blunders"]) == ("mystery7", Explainer("mystery7").blunders())
    assert "B: Mystery 7" in call("compare minimax mystery7 --png both.png")
    call("--policy mystery7")
    assert opened[0].player("policy").name == "mystery7"


@on_linux
def test_a_terminal_is_asked_and_told_how_to_skip_the_questions(call, positive):
    ours, theirs = os.openpty()
    os.write(ours, b"\nq\nnonsense\n1\nsplit-ties\n")
    line = [*PROGRAM, "mistakes", "--policy", positive]
    done = subprocess.run(line, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, timeout=60)
    asked = os.read(ours, 9999).decode()
    assert "2. Weights: it plays in proportion (weights)" in asked
    assert f"add --numbers {PERFECT}\r" in asked
    assert done.stdout.decode() == call(f"mistakes --policy {positive} --numbers {PERFECT}")


def test_a_policy_in_a_module_is_taken_as_it_is(call):
    found = json.loads(call(f"explain {BOARD} --policy my_agent:MARKED --method shapley --json"))
    assert (found["policy"], found["full"][0]) == ("my_agent:MARKED", 1)


@pytest.mark.parametrize("source", [f"positive.json --numbers {PERFECT}", "my_agent:as_x --seat x"])
def test_a_link_holds_the_agent_and_explains_as_its_source_does(capsys, call, positive, source):
    assert main(f"link --policy {source} --board X...O....".split()) == 0
    fragment, told = capsys.readouterr()
    assert ("belief" in told) == source.startswith("positive") and len(fragment) < 4000
    linked = json.loads(call(f"explain --link {fragment} --json"))
    options = f"--opponent {linked['opponent']} --method {linked['method']}"
    direct = json.loads(call(f"explain X...O.... --policy {source} {options} --json"))
    assert linked.keys() == direct.keys() and linked["seat"] == direct["seat"]
    assert linked["values"] == pytest.approx(direct["values"]) and any(direct["values"])
    assert main(["explain", "--link", fragment[: len(fragment) // 2], "--json"]) == 2


def test_printed_commands_are_quoted_for_the_systems_shell(monkeypatch):
    words = ["go", "--policy=C:\\my agents\\", "q,first-tie", "50%&x.json"]
    monkeypatch.setattr(sys, "platform", "linux")
    assert shlex.split(command_line(words)) == words
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line(words) == r'go "--policy=C:\my agents\\" "q,first-tie" 50^%"&x.json"'


WRITERS = {"t.csv": "table --out", "a.json": "convert --out", "p.png": f"explain {BOARD} --png"}


@on_linux
@pytest.mark.parametrize("name", WRITERS)
def test_every_option_that_writes_a_file_is_careful(call, capsys, positive, name):
    line, path = f"{WRITERS[name]} {name} --policy {positive} --numbers {PERFECT}", Path(name)
    before = Path(positive).read_bytes()
    for target, cause in (positive, "would overwrite the policy"), (name, "symbolic links"):
        path.symlink_to(target)
        assert main([*line.split(), "--force"]) == 2
        err = capsys.readouterr().err
        assert cause in err and err.count("\n") == 1 and Path(positive).read_bytes() == before
        path.unlink()
    path.touch(0o600)
    call(f"{line} --force")
    assert path.stat().st_mode & 0o777 == 0o600 and path.stat().st_size


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("explain ....O.X.", "has 8 cells"),
        ("explain XXXOO....", "finished"),
        ("explain", "required: BOARD"),
        (f"explan {BOARD}", "Did you mean 'explain'"),
        (f"explain {BOARD} --method shapely", "Did you mean 'shapley'"),
        (f"explain {BOARD} --policy minmax", "Did you mean 'minimax'"),
        (f"explain {BOARD} --polcy random", "--polcy"),
        (f"explain {BOARD} --policy absent.json", "No such file"),
        (f"explain {BOARD} --policy absent:act", "No module named 'absent'"),
        (f"explain {BOARD} --policy broken_agent:act", "Cannot import"),
        (f"explain {BOARD} --policy json:nothing", "no function 'nothing'"),
        (f"explain {BOARD} --gamma 0", "gamma is 0"),
        (f"explain {BOARD} --gamma lots", "'lots'"),
        (f"explain {BOARD} --seat x", "has O to move"),
        (f"explain {BOARD} --move b1", "--method shapley"),
        (f"explain {BOARD} --png absent/why.png", "Cannot write"),
        (f"explain {BOARD} --png why.pdf", "ends in .png"),
        (f"explain {BOARD} --policy my_agent.py", "my_agent:FUNCTION"),
        (f"explain {BOARD} --method shapley --move b2", "not legal"),
        ("table --out t.xlsx", ".csv or .npz"),
        ("table --out absent/t.csv", "Cannot write"),
        (f"explain {BOARD} --method shapley --move 7", "a1 as the game's keys count, or b1"),
        (f"explain {BOARD} --method belief", "Minimax has none"),
        (f"explain {BOARD} --policy my_agent:leave", "raised SystemExit"),
        (f"explain {BOARD} --policy my_agent:guess", "--samples"),
        (f"explain {BOARD} --numbers values", "q, weights, afterstates"),
        (f"explain {BOARD} --samples 0", "samples is 0"),
        (f"explain {BOARD} --plays noughts", "Use o, x, both"),
        (f"explain {BOARD} --policy my_agent:act --plays o", "is for a policy of from_marks"),
        (f"explain {BOARD} --policy my_agent:act --numbers begins=x", "For a function, use"),
        (f"explain {BOARD} --policy mystery18", "Unknown mystery agent"),
        ("explain --link v=2_policy=own --json", "Give --policy FILE"),
        ("link --policy my_agent:uneven", "Send this one as a file"),
        ("explain X O X O X", "has 5 cells"),
        ("compare minimax", "required: B"),
        ("convert --policy minimax --out a.csv", "in .json"),
        ("mistakes --top 0", "1 or more"),
        ("--board XX.......", "impossible"),
        ("--link moves=z9", "Unknown cell"),
    ],
)
def test_bad_input_gets_one_line(capsys, line, cause):
    assert main(line.split()) == 2
    out, err = capsys.readouterr()
    assert out == "" and err.removeprefix("loading\n").count("\n") == 1 and cause in err


def test_help_and_version():
    assert run("--version").stdout.decode().split() == ["sverl-tac-toe", __version__]
    for command in [], ["explain"], ["table"], ["mistakes"], ["compare"], ["convert"], ["link"]:
        assert (
            f"examples:\n  {' '.join(['sverl-tac-toe', *command])}"
            in run(*command, "-h").stdout.decode()
        )


@pytest.fixture
def opened(monkeypatch):
    """The states that `play` would open."""
    states = []

    def play(options=(), **given):
        states.append(launch.opening(**given)[0])

    monkeypatch.setattr(launch, "play", play)
    return states


def test_play_takes_every_player(call, opened, positive):
    call(
        f"--board '    O X X' --policy {positive} --numbers {positive}:{PERFECT} "
        "--rival my_agent:act --gamma 0.9"
    )
    (state,) = opened
    assert (state.history.board, state.settings.gamma) == (BOARD, 0.9)
    assert state.player("policy").probabilities(BOARD)[7] == 1
    assert state.player("rival").name == "my_agent:act"


def test_the_lost_game_is_a_command_that_opens_it(call, opened, flawed_file):
    (line,) = re.findall(r"(?m)^ +sverl-tac-toe (.*)", call(f"mistakes --policy {flawed_file}"))
    call(line)
    moves = "".join(Explainer(flawed_file).worst_case().line)
    assert f"moves={moves}_at=0" in link.write(opened[0]) and "policy=own" in link.write(opened[0])


def test_the_picture_of_a_link(call):
    assert "work together" in call("explain --link moves=a1b2c1_view=pairs --png pairs.png")
    assert pygame.image.load("pairs.png").get_size() == (1920, 1080)


def test_any_terminal_encoding_will_do():
    assert b"-0.83" in run("explain", BOARD, PYTHONIOENCODING="ascii").stdout


@on_linux
@pytest.mark.parametrize("environment", [{}, {"NO_COLOR": "1"}])
def test_colour_is_for_terminals_that_want_it(environment):
    ours, theirs = os.openpty()
    subprocess.run([*PROGRAM, "explain", BOARD], stdout=theirs, env=BARE | environment, check=True)
    assert (b"48;2;12;116;117m" in os.read(ours, 9999)) == (not environment)
    assert b"\x1b" not in run("explain", BOARD).stdout


@on_linux
@pytest.mark.parametrize("arguments", [["explain", BOARD], ["--help"]])
def test_a_closed_pipe_is_quiet(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    assert (
        subprocess.run([*PROGRAM, *arguments], stdout=writer, stderr=subprocess.PIPE).stderr == b""
    )


@on_linux
def test_no_display_gets_one_line():
    done = run()
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (2, b"", 1)
    assert b"no display" in done.stderr


@on_linux
def test_ctrl_c_exits_cleanly():
    Path("spy.py").write_text(
        "import signal, sys, pygame\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "flip = lambda window: print('open', file=sys.stderr, flush=True)\n"
        "pygame.Window = type('Spy', (pygame.Window,), {'flip': flip})\n"
        "act = lambda view: [1 / 9] * 9"
    )
    with subprocess.Popen([*PROGRAM, "--policy", "spy:act"], stderr=subprocess.PIPE) as process:
        assert b"open\n" in process.stderr  # On a busy machine, a progress bar comes first.
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130 and b"Traceback" not in process.stderr.read()


@pytest.mark.parametrize("rules", ["game.py", "game/rules.py"])
@pytest.mark.parametrize("module", ["agent", "random"])
@pytest.mark.parametrize(
    "code", ["{}\nact = lambda view: WEIGHTS", "def act(view):\n  {}\n  return WEIGHTS"]
)
def test_modules_of_the_same_name_stay_apart(rules, module, code):
    for folder, weights in ("v 1", "[1 / 9] * 9"), ("v2", "[9.0**-i for i in range(9)]"):
        Path(folder, rules).parent.mkdir(parents=True)
        Path(folder, rules).write_text(f"WEIGHTS = {weights}")
        line = f"from {rules[:-3].replace('/', '.')} import WEIGHTS"
        Path(folder, f"{module}.py").write_text(code.format(line))
    players = "--policy", f"v 1/{module}.py:act", "--opponent", f"v2/{module}:act"
    # With uniform hidden cells, the first function is asked again after the second has loaded.
    options = "--json --numbers weights --hidden uniform --method value --png why.png"
    done = run("explain", BOARD, *players, *options.split())
    opponent = as_policy(lambda view: 9.0 ** -np.arange(9), numbers="weights")
    expected = Explainer("random", opponent, "uniform").explain(BOARD, "value")
    assert json.loads(done.stdout)["values"] == pytest.approx(expected.values), done.stderr


@on_linux
def test_a_full_disk_gets_one_line():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*PROGRAM, "explain", BOARD], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)


@on_linux
def test_no_standard_output_at_all_is_quiet():
    line = shlex.join([*PROGRAM, "explain", BOARD, "--png", "why.png"])
    done = subprocess.run(f"{line} >&-", shell=True, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, b"") and Path("why.png").exists()
