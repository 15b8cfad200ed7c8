"""Runs a docs page's examples: `pycon` blocks as doctests, `console` ones as commands."""

import doctest
import re
import runpy
import shlex
from pathlib import Path

from game.cli import main

ROOT = Path(__file__).parents[1]


def run_examples(page, capsys):
    """Returns how many blocks there were."""
    names = {}
    blocks = re.findall(r"(?ms)^```(pycon|console)\n(.*?)^```", page.read_text("utf-8"))
    for kind, block in blocks:
        if kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            report = []
            doctest.DocTestRunner(verbose=False).run(test, out=report.append, clear_globs=False)
            assert not report, "".join(report)
            names = test.globs
            continue
        for line, expected in re.findall(r"(?ms)^\$ (.*?)\n(.*?)(?=^\$ |\Z)", block):
            program, *arguments = shlex.split(line)
            if program == "python":
                runpy.run_path(str(ROOT / arguments[0]), run_name="__main__")
            else:
                assert main(arguments) == 0
            printed = capsys.readouterr().out
            assert doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS), (
                printed
            )
    return len(blocks)
