"""An explanation as text for a terminal and as HTML for a notebook."""

import textwrap
from collections.abc import Sequence

from explain.report import words
from explain.report.colours import Colour, colour_of, scale_of
from explain.report.figures import signed
from explain.tictactoe.rules import CELL_NAMES
from explain.tictactoe.solution import BoardSolution

TEXT_WIDTH = 79


def as_text(result: BoardSolution, notes: Sequence[str] | None = None, colour: bool = False) -> str:
    """The grid and its sentence. `notes` replace its caveats, and `colour` adds ANSI escapes."""
    lines = [words.question(result), ""]
    rows = _rows(result)
    width = max(len("+0.00"), *(len(value) for row in rows for _, _, value, _ in row))
    for number, row in zip("321", rows, strict=True):
        cells = []
        for _, mark, value, (red, green, blue) in row:
            text = f" {mark} {value:>{width}} "
            cells.append(f"\x1b[97;48;2;{red};{green};{blue}m{text}\x1b[0m" if colour else text)
        lines.append(f"{number} {' '.join(cells)}".rstrip())
    lines += ["   " + (" " * (width + 4)).join("abc"), ""]
    *prose, setup = _prose(result, notes)
    lines += [textwrap.fill(text, TEXT_WIDTH) for text in prose]
    return "\n".join([*lines, *_setup_lines(setup)])


def as_html(result: BoardSolution) -> str:
    """The same, as a coloured board. Names that users chose stay text."""
    style = "width:5.5em;height:5.5em;text-align:center;color:white;border:2px solid #ffd8ba"
    rows = "".join(
        "<tr>"
        + "".join(
            f'<td style="{style};background:rgb{colour}"><small>{name}</small><br>'
            f'<b style="font-size:1.8em">{mark.replace(".", "&nbsp;")}</b><br>{value}</td>'
            for name, mark, value, colour in row
        )
        + "</tr>"
        for row in _rows(result)
    )
    prose = "".join(f"<p>{as_markup(text)}</p>" for text in _prose(result, None))
    return f"<div><b>{as_markup(words.question(result))}</b><table>{rows}</table>{prose}</div>"


def as_markup(text: str) -> str:
    """Text for HTML. Jupyter would typeset between two dollar signs, unless a tag parts them."""
    from html import escape  # Only notebooks pay for this import.

    return escape(text).replace("$", "<span>$</span>")


def _setup_lines(setup: str) -> list[str]:
    """Broken between settings, never inside one."""
    first, *rest = setup.split(" · ")
    lines = [first]
    for setting in rest:
        longer = f"{lines[-1]} · {setting}"
        lines[-1:] = [longer] if len(longer) <= TEXT_WIDTH else [lines[-1], setting]
    return lines


def _rows(result: BoardSolution) -> list[list[tuple[str, str, str, Colour]]]:
    scale, decimals = scale_of(result.values), words.decimals(result)
    cells = [
        (name, mark, signed(value, decimals), colour_of(value / scale))
        for name, mark, value in zip(
            CELL_NAMES, result.board or " " * 9, result.values, strict=True
        )
    ]
    return [cells[:3], cells[3:6], cells[6:]]


def _prose(result: BoardSolution, notes: Sequence[str] | None) -> list[str]:
    return [
        words.sentence(result),
        *(words.caveats(result) if notes is None else notes),
        f"{words.units(result)} {words.rounding(result)}".rstrip(),
        words.setup(result.method, result.settings),
    ]
