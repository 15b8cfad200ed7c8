"""The manual's examples in a real Jupyter kernel, with one cell for each."""

import doctest
import re

import nbformat
import pytest
from manual import ROOT
from nbclient import NotebookClient


def run_in_notebook(page, folder):
    """[(cell, the text that the manual shows for it)], after the kernel has run them."""
    blocks = re.findall(r"(?ms)^```pycon\n(.*?)^```", (ROOT / page).read_text("utf-8"))
    examples = [each for block in blocks for each in doctest.DocTestParser().get_examples(block)]
    setup = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n%matplotlib inline"
    sources = [setup, *(example.source for example in examples)]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}}).execute()
    return list(zip(notebook.cells[1:], (example.want for example in examples), strict=True))


def shown(cell, kind):
    return [output.data[kind] for output in cell.outputs if kind in output.get("data", {})]


@pytest.mark.parametrize(
    ("page", "tables", "maps"), [("docs/library.md", 0, 1), ("docs/mdp.md", 2, 1)]
)
def test_a_notebook_shows_what_the_manual_says(page, tables, maps, tmp_path):
    cells = run_in_notebook(page, tmp_path)
    for cell, wanted in cells:
        streams = [output for output in cell.outputs if output.output_type == "stream"]
        assert not [output.text for output in streams if output.name == "stderr"]
        if wanted:
            text = "".join([*(output.text for output in streams), *shown(cell, "text/plain")])
            assert text.split() == wanted.replace("<BLANKLINE>", "").split()
        for html in shown(cell, "text/html"):
            figures = re.findall(r"[+-]\d+\.\d+", html.replace("−", "-"))
            assert figures == re.findall(r"[+-]\d+\.\d+", wanted) != []
    assert sum(len(shown(cell, "text/html")) for cell, _ in cells) == tables
    plots = [cell for cell, _ in cells if cell.source.endswith(".plot()\n")]
    assert [len(shown(cell, "image/png")) for cell in plots] == [1] * maps
