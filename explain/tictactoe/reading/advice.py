"""What a refusal tells its reader to do. FILE stands for its path. The tests run this code."""

EXAMPLE = '{"....O.X.X": [0, 0, 0, 0, 0, 0, 0, 1, 0]}'


def _way_in(load: str, table: str = "table") -> str:
    return f"import explain; {load}; explain.as_policy({table}).save('agent.json')"


PICKLE = "It is a pickle, which could run code. If you trust it, convert it in Python: " + _way_in(
    "import pickle; table = pickle.load(open(FILE, 'rb'))"
)
PICKLED_ARRAY = (
    "It holds a pickle, which could run code. If you trust it, convert it in Python: "
    + _way_in("import numpy; table = numpy.load(FILE, allow_pickle=True).item()")
)
NPZ = (
    "It is a zip archive, such as a .npz or a workbook. Save a sheet as CSV. Pair the boards and "
    "numbers of a .npz in Python, by their own names: "
    + _way_in("import numpy; z = numpy.load(FILE)", "dict(zip(map(str, z['boards']), z['q']))")
)
UNPACK = (
    "Its boards are packed into integers, and only its own code knows how. Unpack them in Python, "
    "as here for base 3 with the first cell highest: "
)
PACKED = UNPACK + _way_in(
    "import json, numpy; table = json.load(open(FILE))",
    "{numpy.base_repr(int(k), 3).zfill(9): v for k, v in table.items()}",
)
PACKED_ROWS = UNPACK + _way_in(
    "import numpy, re; rows = re.findall(r'(?m)^(\\d+)\\W(\\d)\\W(.+)', open(FILE).read())",
    "{(numpy.base_repr(int(k), 3).zfill(9), int(a)): float(v) for k, a, v in rows}",
)
INDEXED = UNPACK + _way_in(
    "import numpy; table = numpy.load(FILE)",
    "{numpy.base_repr(k, 3).zfill(9): v for k, v in enumerate(table)}",
)
