"""The command line, mostly as a real process with no display."""

import csv
import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest

from explain import CELL_NAMES, METHODS, Explainer, positions
from game import __version__
from game.app import App
from game.cli import main
from game.state import link

BOARD = "....O.X.X"
PROGRAM = [sys.executable, str(Path(__file__).parents[2] / "main.py")]
UNSET = ("SDL_VIDEODRIVER", "PYGAME_HIDE_SUPPORT_PROMPT", "DISPLAY", "WAYLAND_DISPLAY", "NO_COLOR")
UNSET += ("XDG_RUNTIME_DIR",)
BARE = {name: value for name, value in os.environ.items() if name not in UNSET} | {"TERM": "xterm"}
AGENT = """
print("loading")
def act(view):
    return [1] * 9
def as_x(view):
    assert view.sum() == 0
    return [1] * 9
"""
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
    assert "the chance of c3" in call(f"explain {BOARD} --method shapley --move C3")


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
    with np.load("t.npz") as stored:
        assert (stored["values"] == table.values).all() and tuple(stored["boards"]) == positions()
        assert json.loads(str(stored["settings"]))["policy"] == "minimax"


def test_a_failed_write_keeps_the_old_file(monkeypatch, capsys):
    def full_disk(path, data):
        path.touch()
        raise OSError(28, "No space left on device")

    Path("t.csv").write_text("old")
    before = set(Path().iterdir())
    monkeypatch.setattr(Path, "write_bytes", full_disk)
    assert main(["table", "--out", "t.csv"]) == 2
    assert Path("t.csv").read_text() == "old" and set(Path().iterdir()) == before
    assert "No space" in capsys.readouterr().err


def test_mistakes(call, flawed_file):
    assert "No mistakes" in call("mistakes")
    assert f"1. {BOARD}" in call(f"mistakes --policy {flawed_file}")
    found = json.loads(call(f"mistakes --json --policy {flawed_file}"))
    explainer = Explainer(flawed_file)
    assert [(each["board"], each["cost"]) for each in found["mistakes"]] == explainer.mistakes()
    assert (found["rates"], found["loss"]) == (explainer.outcomes()._asdict(), -1)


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
        ("mistakes --top 0", "1 or more"),
        ("--board XX.......", "impossible"),
        ("--link moves=z9", "Unknown cell"),
    ],
)
def test_bad_input_gets_one_line(capsys, line, cause):
    assert main(line.split()) == 2
    out, err = capsys.readouterr()
    assert out == "" and err.count("\n") == 1 and cause in err


def test_help_and_version():
    assert run("--version").stdout.decode().split() == ["sverl-tac-toe", __version__]
    for command in [], ["explain"], ["table"], ["mistakes"]:
        assert (
            f"examples:\n  {' '.join(['sverl-tac-toe', *command])}"
            in run(*command, "-h").stdout.decode()
        )


def test_the_copied_command_reopens_the_screen(game, flawed_file, monkeypatch):
    opened = []

    async def record(app):
        opened.append(app.state)

    monkeypatch.setattr(App, "run", record)
    game.drop(flawed_file).press("7 5 9 y u b 7 c")
    assert main(shlex.split(pygame.scrap.get_text())[1:]) == 0
    assert link.write(opened[0]) == link.write(game.state) and not opened[0].notice
    assert opened[0].settings == game.state.settings
    assert main(["--link", "tour=1", "--policy", "q-learner@500"]) == 0
    assert opened[-1].settings.policy == "minimax"
    assert (
        link.as_command(opened.pop())
        == "sverl-tac-toe --link policy=own_tour=1 --policy=q-learner@500"
    )
    assert main(["--board", "----O-X-X", "--method", "value"]) == 0
    assert link.write(opened[1]) == "board=----O-X-X_method=value"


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
        "pygame.display.flip = lambda: print('open', file=sys.stderr, flush=True)\n"
        "act = lambda view: [1] * 9"
    )
    with subprocess.Popen([*PROGRAM, "--policy", "spy:act"], stderr=subprocess.PIPE) as process:
        assert process.stderr.readline() == b"open\n"
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130 and b"Traceback" not in process.stderr.read()


@pytest.mark.parametrize("rules", ["game.py", "game/rules.py"])
@pytest.mark.parametrize("module", ["agent", "random"])
@pytest.mark.parametrize(
    "code", ["{}\nact = lambda view: WEIGHTS", "def act(view):\n  {}\n  return WEIGHTS"]
)
def test_modules_of_the_same_name_stay_apart(rules, module, code):
    for folder, weights in ("v 1", "[1] * 9"), ("v2", "[9.0**-i for i in range(9)]"):
        Path(folder, rules).parent.mkdir(parents=True)
        Path(folder, rules).write_text(f"WEIGHTS = {weights}")
        line = f"from {rules[:-3].replace('/', '.')} import WEIGHTS"
        Path(folder, f"{module}.py").write_text(code.format(line))
    players = "--policy", f"v 1/{module}.py:act", "--opponent", f"v2/{module}:act"
    done = run("mistakes", "--json", *players)
    expected = Explainer("random", lambda view: 9.0 ** -np.arange(9)).outcomes()
    assert json.loads(done.stdout)["rates"]["win"] == pytest.approx(expected.win)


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
