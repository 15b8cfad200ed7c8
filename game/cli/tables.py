"""The files that `table` writes. docs/formats.md describes them."""

import io
import json
from dataclasses import asdict

import numpy as np

from explain import CELL_NAMES, Table
from explain.sverl.methods import method_named

FORMAT = 2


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
        format=FORMAT,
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
