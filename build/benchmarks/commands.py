"""Each command as a whole process, against a process that only imports numpy."""

import contextlib
import tempfile
from pathlib import Path

from benchmarks import ROOT, Rows, agent_file, process_ratio

ANSWERS = "--numbers by-rows,begins=x,highest"
LINES = {
    "explain X...O.... --method sverl-global": "2 ×",
    "explain X...O.... --png why.png": "",
    "table --out values.csv": "",
    "table --out values.csv --method shapley": "",
    "mistakes --policy random": "",
    f"mistakes --policy 500kB.json {ANSWERS}": "",
    f"mistakes --policy 5MB.json {ANSWERS}": "",
    "compare q-learner@1000 q-learner": "",
    f"compare 500kB.json 5MB.json {ANSWERS}": "",
    f"convert --policy 500kB.json --out agent.json {ANSWERS}": "",
    f"link --policy 500kB.json {ANSWERS}": "",
}


def rows() -> Rows:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("500kB.json").write_text(agent_file(0.5))
        Path("5MB.json").write_text(agent_file(5))
        for line, target in LINES.items():
            ratio = process_ratio([str(ROOT / "main.py"), *line.split()], ["-c", "import numpy"])
            yield f"`{line.replace(ANSWERS, '').strip()}`, against importing numpy", ratio, target
