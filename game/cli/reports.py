"""What the commands print or write: text, the fields of their JSON, and the files of `table`."""

import io
import json
import textwrap
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np

from explain import CELL_NAMES, Comparison, Explainer, Explanation, Mistake, Table, WorstCase
from explain.report import verdicts, words
from explain.report.display import TEXT_WIDTH, as_text
from explain.report.figures import largest_first, percent, signed
from explain.report.names import distinct_labels, label
from explain.sverl.methods import method_named

from .. import COMMAND
from ..shell import command_line
from .request import Request

TABLE_FORMAT = 2
"""The version of the files that `table` writes. docs/formats.md describes them."""


def filled(text: str, indent: str = "") -> str:
    """The text, wrapped to the width of our reports."""
    return textwrap.fill(text, TEXT_WIDTH, initial_indent=indent, subsequent_indent=indent)


def result_fields(explainer: Explainer, result: Explanation, game: Explanation) -> dict[str, Any]:
    """An explanation's JSON fields. For Shapley, `game` is `result` for the move that is shown."""
    fields: dict[str, Any] = {"board": result.board, "method": result.method}
    for name in "values", "baseline", "full":
        fields[name] = np.asarray(getattr(result, name)).tolist()
    if method_named(result.method).needs_estimate:
        fields["true_value"] = explainer.true_value(result.board or "")
    return fields | {"met": result.met, "notes": notes(explainer, game)}


def record_fields(explainer: Explainer, top: int | None) -> dict[str, Any]:
    """The JSON fields of an agent's record, with its first `top` blunders."""
    return {
        "rates": explainer.outcomes()._asdict(),
        "against": {name: explainer.outcomes(name)._asdict() for name in verdicts.YARDSTICKS},
        "worst_case": explainer.worst_case()._asdict(),
        "blunders": explainer.blunders()[:top],
    }


def mistakes_text(explainer: Explainer, request: Request, top: int) -> str:
    """The record, a lost game, the costliest mistakes, and then the blunders not among them."""
    ranked, blunders = dict(explainer.mistakes()), explainer.blunders()
    lines = [*map(filled, [*_records(explainer), *explainer.caveats]), ""]
    if (worst := explainer.worst_case()).line:
        lines += [_lost_game(worst, request), ""]
    lines.append(filled(verdicts.verdict(explainer.settings, len(ranked), len(blunders))))

    def entry(heading: str, mistake: Mistake | None) -> list[str]:
        assert mistake
        why = explainer.explain(mistake.board, request.method.name).for_move(mistake.played)
        return ["", heading, filled(str(mistake), "   "), filled(why.sentence(), "   ")]

    if ranked:
        lines += ["", "The costliest:"]
    for place, (board, cost) in enumerate(list(ranked.items())[:top], 1):
        lines += entry(f"{place}. {board}  cost {cost:.3g}", explainer.mistake(board))
    others = [board for board in blunders if board not in ranked]
    if others:
        lines += ["", "The likeliest blunders that cost nothing against this opponent:"]
    for place, board in enumerate(others[:top], 1):
        lines += entry(f"{place}. {board}", explainer.blunder(board))
    return "\n".join(lines)


def comparison_text(both: Comparison, games: Sequence[Explanation], top: int) -> str:
    """Both records, the positions where they differ most, and one position explained for each."""
    explainers, differences = (both.first, both.second), both.disagreements()
    names = distinct_labels([both.first.policy.name, both.second.policy.name])
    lines = []
    for letter, name, explainer in zip("AB", names, explainers, strict=True):
        counts = len(explainer.mistakes()), len(explainer.blunders())
        said = (
            *_records(explainer),
            verdicts.verdict(explainer.settings, *counts),
            *explainer.caveats,
        )
        lines += [f"{letter}: {name}", *(filled(line, "   ") for line in said), ""]
    if differences:
        lines.append(f"They differ in {len(differences):,} positions. Where it counts most:")
    else:
        lines.append("They play alike in every position that either of them meets.")
    for place, (board, weight) in enumerate(differences[:top], 1):
        lines.append(f"{place}. {board}  weight {weight:.3g}")
        for letter, explainer in zip("AB", explainers, strict=True):
            lines.append(filled(f"{letter} plays {_moves(explainer, board)}.", "   "))
    for letter, explainer, game in zip("AB", explainers, games, strict=False):
        own = [note for note in notes(explainer, game) if note not in explainer.caveats]
        lines += ["", f"{letter}: {as_text(game, own)}"]
    return "\n".join(lines)


def notes(explainer: Explainer, game: Explanation) -> list[str]:
    """The sentences that go under one explanation."""
    said = [words.blank(explainer, game), *words.notes(explainer, game)]
    if method_named(game.method).needs_estimate:
        believed, truth = words.amount(game, game.full), explainer.true_value(game.board or "")
        against = f"against {label(game.settings.opponent)}"
        said.insert(0, f"It believes {believed}. Its true value {against} is {signed(truth)}.")
    return list(filter(None, said))


def _records(explainer: Explainer) -> list[str]:
    """A sentence for each record: against the opponent, the other yardsticks, and at worst."""
    settings = explainer.settings
    record = partial(verdicts.record, beside=[agent.name for agent in explainer.beside])
    others = (name for name in verdicts.YARDSTICKS if name != settings.opponent)
    return [
        record(settings, explainer.outcomes()),
        *(record(replace(settings, opponent=n), explainer.outcomes(n)) for n in others),
        record(settings, explainer.worst_case()),
    ]


def _lost_game(worst: WorstCase, request: Request) -> str:
    """The moves of a game that the agent loses, and the command that steps through them."""
    moves = ", ".join(f"{'XO'[turn % 2]} {cell}" for turn, cell in enumerate(worst.line))
    agent = [
        f"--{name}={request.given[name]}" for name in ("policy", "seat") if name in request.given
    ]
    link = f"moves={''.join(worst.line)}_at=0"
    command = command_line([COMMAND, "--link", link, *agent, *request.reading_options])
    return (
        filled(f"A game that it loses as {worst.side}: {moves}. To step through it:")
        + f"\n   {command}"
    )


def _moves(explainer: Explainer, board: str) -> str:
    """Such as "b2 (50%), or a3 c1 (25% each)"."""
    chances, groups = explainer.policy.probabilities(board), dict[str, list[str]]()
    for cell in largest_first(chances):
        if chances[cell]:
            groups.setdefault(percent(chances[cell]), []).append(CELL_NAMES[cell])
    return ", or ".join(
        f"{' '.join(cells)} ({share}{' each' if len(cells) > 1 else ''})"
        for share, cells in groups.items()
    )


def as_csv(table: Table) -> bytes:
    """A header, and then a line for each position. No field has a comma that needs quoting."""
    names = [*CELL_NAMES, "baseline", "full"]
    if method_named(table.method).per_move:
        names = [f"{name}_for_{move}" for name in names for move in CELL_NAMES]
    parts = table.values, table.baseline, table.full
    numbers = np.hstack([part.reshape(len(table.boards), -1) for part in parts]).tolist()
    rows = zip(table.boards, numbers, table.met.tolist(), strict=True)
    lines = [",".join([board, *map(str, row), str(int(met))]) for board, row, met in rows]
    return "\n".join([",".join(["board", *names, "met"]), *lines, ""]).encode()


def as_npz(table: Table) -> bytes:
    """The table's arrays, which numpy loads without pickle."""
    file = io.BytesIO()
    np.savez(
        file,
        format=TABLE_FORMAT,
        boards=table.boards,
        values=table.values,
        baseline=table.baseline,
        full=table.full,
        met=table.met,
        notes=json.dumps(table.caveats),
        method=table.method,
        settings=json.dumps(asdict(table.settings)),
    )
    return file.getvalue()
