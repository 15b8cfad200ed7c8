"""The files that `table` writes. docs/formats.md describes them."""

import csv
import io
import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import numpy as np

from explain import CELL_NAMES, Table
from explain.sverl.methods import method_named

FORMAT = 2


def encoder_for(path: Path) -> Callable[[Table], bytes]:
    """The function that turns a table into a file of this name's kind, or a ValueError."""
    encoders = {".csv": _csv, ".npz": _npz}
    if path.suffix.lower() not in encoders:
        raise ValueError(f"Cannot tell the format of {str(path)!r}. End it in .csv or .npz.")
    return encoders[path.suffix.lower()]


def _csv(table: Table) -> bytes:
    names = [*CELL_NAMES, "baseline", "full"]
    if method_named(table.method).per_move:
        names = [f"{name}_for_{move}" for name in names for move in CELL_NAMES]
    parts = table.values, table.baseline, table.full
    numbers = np.hstack([part.reshape(len(table.boards), -1) for part in parts]).tolist()
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["board", *names, "met"])
    rows = zip(table.boards, numbers, table.met.tolist(), strict=True)
    writer.writerows([board, *row, int(met)] for board, row, met in rows)
    return text.getvalue().encode()


def _npz(table: Table) -> bytes:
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
