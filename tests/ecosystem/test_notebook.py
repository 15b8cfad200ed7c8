"""The manual's examples in a real Jupyter kernel, as a reader would type them."""

import doctest
import re

import nbformat
import pytest
from manual import ROOT
from nbclient import NotebookClient


def cells_of(page):
    """(code, the text that the manual shows for it). A cell ends at an output or a block's end."""
    for block in re.findall(r"(?ms)^```pycon\n(.*?)^```", (ROOT / page).read_text("utf-8")):
        examples, code = doctest.DocTestParser().get_examples(block), ""
        for example in examples:
            code += example.source
            if example.want or example is examples[-1]:
                yield code, example.want
                code = ""


def run_in_notebook(page, folder):
    """[(cell, the text that the manual shows for it)], after the kernel has run them."""
    sources, wanted = zip(*cells_of(page), strict=True)
    setup = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n%matplotlib inline"
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, [setup, *sources])])
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}}).execute()
    return list(zip(notebook.cells[1:], wanted, strict=True))


def shown(cell, kind):
    return [output.data[kind] for output in cell.outputs if kind in output.get("data", {})]


@pytest.mark.parametrize(
    ("page", "tables", "figures_drawn"), [("docs/library.md", 0, 3), ("docs/mdp.md", 2, 2)]
)
def test_a_notebook_shows_what_the_manual_says(page, tables, figures_drawn, tmp_path):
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
    plots = [cell for cell, _ in cells if ".plot(" in cell.source]
    assert [len(shown(cell, "image/png")) for cell in plots] == [1] * figures_drawn
