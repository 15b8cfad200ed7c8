"""A result as text for a terminal, and as HTML for a notebook. Each takes one game."""

import textwrap
from collections.abc import Sequence

from explain.report import words
from explain.report.colours import NEGATIVE, POSITIVE, colour_of, scale_of
from explain.sverl.solution import Solution, Solutions

TEXT_WIDTH = 79
TABLE_ENDS = 12
"""A long table shows this many of its first rows, and as many of its last."""


def as_text(
    result: Solution | Solutions, notes: Sequence[str] | None = None, colour: bool = False
) -> str:
    """The question, the values, and then what they mean.

    `notes` replace the result's caveats. `colour` paints a board's cells with ANSI escapes.
    """
    if isinstance(result, Solutions):
        body = _aligned(_table_rows(result))
    elif words.is_tictactoe(result.settings):
        body = _board_as_text(result, colour)
    else:
        names = [f"  {name}" for name in words.feature_labels(result)]
        body = _aligned(list(zip(names, words.figures(result), strict=True)))
    prose = map(wrapped, _prose(result, notes))
    return "\n".join([wrapped(words.question(result)), "", *map(str.rstrip, body), "", *prose])


def as_html(result: Solution | Solutions) -> str:
    """The question, the values as a table, a coloured board or bars, and then what they mean."""
    if isinstance(result, Solutions):
        header, *body = (map(_escaped, texts) for texts in _table_rows(result))
        rows = ["".join(f"<th>{text}</th>" for text in header)] + [
            f'<th style="font-family:monospace">{state}</th><td>{"</td><td>".join(texts)}</td>'
            for state, *texts in body
        ]
    else:
        rows = (
            _board_as_html(result) if words.is_tictactoe(result.settings) else _bars_as_html(result)
        )
    table = "".join(f"<tr>{row}</tr>" for row in rows)
    prose = "".join(f"<p>{_escaped(text)}</p>" for text in _prose(result, None))
    return f"<div><b>{_escaped(words.question(result))}</b><table>{table}</table>{prose}</div>"


def wrapped(text: str, width: int = TEXT_WIDTH) -> str:
    """Text in lines of at most `width` letters. A list of settings breaks between its items."""
    first, *rest = text.split(" · ")
    lines = [first]
    for item in rest:
        longer = f"{lines[-1]} · {item}"
        lines[-1:] = [longer] if len(longer) <= width else [lines[-1], item]
    return "\n".join(textwrap.fill(line, width) for line in lines)


def _board_as_text(result: Solution, colour: bool) -> list[str]:
    """Three lines of marks and figures, and a line with the letters of the columns."""
    texts, strengths = words.figures(result), result.values / scale_of(result.values)
    width, cells = max(len("+0.00"), *map(len, texts)), []
    for mark, text, strength in zip(result.state or " " * 9, texts, strengths, strict=True):
        cell, (red, green, blue) = f" {mark} {text:>{width}} ", colour_of(strength)
        cells.append(f"\x1b[97;48;2;{red};{green};{blue}m{cell}\x1b[0m" if colour else cell)
    rows = [f"{3 - row} {' '.join(cells[3 * row : 3 * row + 3])}".rstrip() for row in range(3)]
    return [*rows, "   " + (" " * (width + 4)).join("abc")]


def _board_as_html(result: Solution) -> list[str]:
    """Three rows of coloured cells, each with its name, its mark and its figure."""
    style = "width:5.5em;height:5.5em;text-align:center;color:white;border:2px solid #ffd8ba"
    marks, strengths = result.state or "." * 9, result.values / scale_of(result.values)
    cells = [
        f'<td style="{style};background:rgb{colour_of(strength)}"><small>{name}</small><br/>'
        f'<b style="font-size:1.8em">{mark.replace(".", "&#160;")}</b><br/>{text}</td>'
        for name, mark, text, strength in zip(
            result.feature_names, marks, words.figures(result), strengths, strict=True
        )
    ]
    return ["".join(cells[start : start + 3]) for start in (0, 3, 6)]


def _bars_as_html(result: Solution) -> list[str]:
    """Each bar starts at the middle of its cell, and the longest reaches the edge."""
    values = words.significant(result)
    widths = 50 * values / (abs(values).max() or 1)
    return [
        f'<td style="text-align:left">{_escaped(name)}</td>'
        f'<td style="text-align:right;padding:0 1.5em">{text}</td>'
        f'<td style="width:16em"><div style="height:1em;margin-left:{50 + min(width, 0):.1f}%;'
        f'width:{abs(width):.1f}%;background:rgb{POSITIVE if width > 0 else NEGATIVE}"></div></td>'
        for name, text, width in zip(
            words.feature_labels(result), words.figures(result), widths, strict=True
        )
    ]


def _table_rows(table: Solutions) -> list[list[str]]:
    """The texts of a table: its header, then a row for each state. A long one loses its middle."""
    nouns, values = words.vocabulary(table.settings), words.significant(table)
    written, count = words.formatter(table), len(values)
    move = [] if table.move is None else [nouns["move"]]
    features = map(words.as_word, table.feature_names)
    rows = [[nouns["state"], *move, *features, "baseline", "full", "met"]]
    for row in sorted({*range(count)[:TABLE_ENDS], *range(count)[-TABLE_ENDS:]}):
        state = table.states[row]
        state = state if isinstance(state, str) else f"({', '.join(map(words.as_word, state))})"
        move = [] if table.move is None else [words.as_word(table.action_names[table.move[row]])]
        figures = map(written, [*values[row], table.baseline[row], table.full[row]])
        rows.append([state, *move, *figures, "yes" if table.met[row] else "no"])
    if count > 2 * TABLE_ENDS:
        rows.insert(1 + TABLE_ENDS, ["…"] + [""] * (len(rows[0]) - 1))
    return rows


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows of texts as lines, with the first column to the left and the others to the right."""
    first, *rest = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], rest)]) for row in rows]


def _prose(result: Solution | Solutions, notes: Sequence[str] | None) -> list[str]:
    """The paragraphs under the values: a summary, the caveats, the units and the settings."""
    notes = words.caveats(result) if notes is None else notes
    if isinstance(result, Solutions):
        return [words.size_of(result), *notes, words.units(result), words.setup_of(result)]
    units = f"{words.units(result)} {words.rounding(result)}".rstrip()
    return [words.sentence(result), *notes, units, words.setup_of(result)]


def _escaped(text: str) -> str:
    """Text for HTML. Jupyter would typeset between two dollar signs, unless a tag parts them."""
    from html import escape  # Only notebooks pay for this import.

    return escape(text).replace("$", "<span>$</span>")
