"""Each command as a whole process, against a process that only imports numpy."""

import contextlib
import tempfile
from pathlib import Path

from benchmarks import ROOT, Rows, agent_file, process_ratio

ANSWERS = "--numbers by-rows,begins=x,highest"
LINES = {
    "explain X...O.... --method sverl-global": "2 ×",
    "explain X...O.... --png why.png --force": "",
    "table --out values.csv --force": "",
    "table --out values.csv --method shapley --force": "",
    "mistakes --policy random": "",
    f"mistakes --policy 500kB.json {ANSWERS}": "",
    f"mistakes --policy 5MB.json {ANSWERS}": "",
    "compare q-learner@1000 q-learner": "",
    f"compare 500kB.json 5MB.json {ANSWERS}": "",
    f"convert --policy 500kB.json --out agent.json {ANSWERS} --force": "",
    f"link --policy 500kB.json {ANSWERS}": "",
    "mistakes --policy mine:for_o --plays o": "",
    "mistakes --policy mine:values --numbers q,first-tie": "",
}
FUNCTIONS = """
from explain import from_marks
for_o = from_marks(lambda board, mark: board.index(" ", "".join(board).find("O ") + 1))
values = from_marks(lambda board, mark: [1 + board[:at].count(mark) for at in range(9)])
"""


def rows() -> Rows:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("500kB.json").write_text(agent_file(0.5))
        Path("5MB.json").write_text(agent_file(5))
        Path("mine.py").write_text(FUNCTIONS)
        for line, target in LINES.items():
            ratio = process_ratio([str(ROOT / "main.py"), *line.split()], ["-c", "import numpy"])
            shown = line.replace(ANSWERS, "").replace("--force", "").strip()
            yield f"`{shown}`, against importing numpy", ratio, target
