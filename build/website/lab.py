"""The students' copy of the lab, made from docs/lab.ipynb, which has the solutions.

In a code cell, the lines from `# BEGIN SOLUTION` to `# END SOLUTION` become a gap. A cell with the
tag "solution" is left out whole.
"""

import json
import re
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2] / "docs" / "lab.ipynb"
SOLUTION = re.compile(r"^( *)# BEGIN SOLUTION$.*?^ *# END SOLUTION$", re.MULTILINE | re.DOTALL)
GAP = r"\1raise NotImplementedError  # Put your code in place of this line."


def students_copy() -> str:
    """The notebook's JSON, with a gap in place of each solution and with no output."""
    notebook = json.loads(SOURCE.read_text("utf-8"))
    notebook["cells"] = [
        cell for cell in notebook["cells"] if "solution" not in cell["metadata"].get("tags", [])
    ]
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            code = SOLUTION.sub(GAP, "".join(cell["source"]))
            cell.update(source=code.splitlines(keepends=True), outputs=[], execution_count=None)
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
