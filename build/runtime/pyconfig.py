"""pyconfig.py STDLIB_ZIP HEADER: rewrites a native pyconfig.h as Pyodide's.

CPython's other headers are portable. Pyodide's sysconfig data has every value of this one.
"""

import re
import sys
import zipfile
from pathlib import Path
from typing import Any

stdlib, header = zipfile.ZipFile(sys.argv[1]), Path(sys.argv[2])
(data,) = (name for name in stdlib.namelist() if re.fullmatch(r"_sysconfigdata.*\.py", name))
scope: dict[str, Any] = {}
exec(stdlib.read(data), scope)
values = scope["build_time_vars"]

names = sorted(set(re.findall(r"#\s*(?:define|undef) (\w+)", header.read_text())))
lines = [f"#define {n} {values[n]}" for n in names if type(values.get(n)) is int and values[n]]
header.write_text("\n".join(["#pragma once", "#define _GNU_SOURCE 1", *lines, ""]))
