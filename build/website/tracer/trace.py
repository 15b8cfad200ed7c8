"""Finds the modules that the game can need, and compiles them. It runs in the browser's Python.

It starts at `main()` and reads the bytecode of every function that can be reached by name from
there, ours or a library's, on any branch. Whatever such a function would import is imported,
and so is each codec that it names. What is then in `sys.modules` is what the site ships.

It reads /staged/game, /staged/packages and /staged/library, and writes a folder for each in
/staged/out. The files in stubs/ have replaced some large modules there. Whatever this script
imports is shipped too, so it keeps to what numpy and the game import anyway.
"""

import codecs
import dis
import importlib.util
import inspect
import marshal
import re
import sys
import types
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

STAGED = Path("/staged")
SOURCES = {pack: STAGED / pack for pack in ("game", "packages", "library")}

HOLLOW = {
    "numpy._core._add_newdocs",
    "numpy._core._add_newdocs_scalars",
    "numpy.linalg._umath_linalg",
    "pygame.pkgdata",
    "pygame.sprite",
}
"""numpy and pygame always import these. Each is shipped empty, unless the game can reach it."""

LOADS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_DEREF", "LOAD_FAST")
UNIMPORTANT = ("EXTENDED_ARG", "MAKE_FUNCTION", "SET_FUNCTION_ATTRIBUTE")


class Reach:
    """The functions, classes and modules that the game can come to."""

    def __init__(self) -> None:
        self.modules: set[str] = set()
        self._seen: dict[int, object] = {}
        self._attributes: set[str] = set()
        self._classes: list[type] = []
        self._waiting: list[tuple[types.CodeType, dict[str, Any]]] = []

    def follow(self, *starts: object) -> None:
        """Visits all that these functions can reach."""
        for start in starts:
            self._visit(start)
        read = {"main"}  # The rest of it is for the desktop.
        while self._waiting:
            while self._waiting:
                self._read(*self._waiting.pop())
            for name, module in list(sys.modules.items()):
                if name not in read:
                    read.add(name)
                    self._open(module)
            # A method counts once its class is reached and something asks for its name.
            for kind in list(self._classes):
                for name, method in list(vars(kind).items()):
                    if name in self._attributes or name.startswith("__"):
                        self._visit(method)

    def _open(self, module: object) -> None:
        """What can run merely because this module has been imported."""
        if pack_of(module) == "game":
            self._waiting.append((compiled(module), vars(module)))
            self._classes += [kind for kind in vars(module).values() if isinstance(kind, type)]
        elif file_of(module).suffix == ".so":
            for function in called_from(file_of(module)):
                self._visit(function)

    def _visit(self, thing: Any) -> None:
        if id(thing) in self._seen:
            return
        self._seen[id(thing)] = thing
        if isinstance(thing, types.ModuleType):
            self.modules.add(thing.__name__)  # Which also wakes a lazy one.
        elif isinstance(thing, type):
            self._classes += thing.__mro__
        else:
            if isinstance(thing, types.FunctionType):
                self._waiting.append((thing.__code__, thing.__globals__))
            for wrapped in "__wrapped__", "__func__", "fget", "func":
                self._visit(attempt(object.__getattribute__, thing, wrapped))

    def _read(self, code: types.CodeType, names: dict[str, Any]) -> None:
        """Keeps track of the last thing loaded, which is enough to follow `np.lib.format.read`."""
        names, value, source, in_isinstance = dict(names), None, None, False
        is_function = code.co_flags & inspect.CO_OPTIMIZED  # Otherwise it has run already.
        steps = [step for step in dis.get_instructions(code) if step.opname not in UNIMPORTANT]
        for index, step in enumerate(steps):
            kind, argument = step.opname, step.argval
            if kind == "IMPORT_NAME" and is_function:
                level, wanted = steps[index - 2].argval, steps[index - 1].argval
                value = source = imported(argument, names, wanted, level)
            elif kind == "IMPORT_FROM":
                value = member(source, argument, code)
            elif kind == "LOAD_ATTR":
                self._attributes.add(argument)
                is_static = isinstance(value, types.ModuleType | type)
                value = member(value, argument, code) if is_static else None
            elif kind.startswith(("STORE_FAST", "STORE_DEREF")) and value is not None:
                stored, *then = argument if isinstance(argument, tuple) else [argument]
                names[stored] = value
                value = names.get(then[0]) if then else None
            elif any(load in kind for load in LOADS):
                value = names.get(argument[-1] if isinstance(argument, tuple) else argument)
            else:
                value = None
            # To test for a class is not to make one.
            in_isinstance = argument == "isinstance" or (in_isinstance and kind != "CALL")
            if not (in_isinstance and isinstance(value, type)):
                self._visit(value)
            # A plain `def` at the top or in a class waits to be asked for by name.
            is_code = isinstance(argument, types.CodeType) and argument.co_name != "__annotate__"
            if is_code and (is_function or not is_plain_def(argument, steps[index + 1])):
                self._waiting.append((argument, names))
        for text in strings(code.co_consts):
            if re.fullmatch(r"[\w-]{4,20}", text):
                self._attributes.add(text)  # For getattr.
                attempt(codecs.lookup, text)


def is_plain_def(code: types.CodeType, next_step: dis.Instruction) -> bool:
    """Whether the next step stores this code as a function, with no decorator."""
    return (next_step.opname, next_step.argval) == ("STORE_NAME", code.co_name)


def attempt(function: Any, *arguments: object) -> Any:
    """The function's result, or None if what it looks for is not there."""
    try:
        return function(*arguments)
    except (ImportError, AttributeError, LookupError):
        return None


def member(owner: object, name: str, user: types.CodeType) -> object:
    """An attribute that `user` reads, or None if there is none. A stub may not lack it."""
    found = attempt(getattr, owner, name)
    if found is None and pack_of(owner):
        stub = STAGED / "stubs" / file_of(owner).relative_to(STAGED)
        if stub.exists():
            raise ImportError(f"{user.co_qualname} needs {name}, which {stub} leaves out.")
    return found


def imported(name: str, names: dict[str, Any], wanted: Any, level: int) -> object:
    """Imports a module, or returns None if it is missing. One of our own must not be missing."""
    try:
        return __import__(name, names, None, wanted, level)
    except ImportError as error:
        package = names["__package__"] if level else name
        is_ours = package.partition(".")[0] in {path.stem for path in SOURCES["game"].iterdir()}
        if is_ours and error.name != "matplotlib":  # The game never plots.
            raise
        return None


def strings(constants: Any) -> Iterator[str]:
    """Every string among a function's constants, however deep in tuples and sets."""
    for constant in constants:
        if isinstance(constant, tuple | frozenset):
            yield from strings(constant)
        elif isinstance(constant, str):
            yield constant


def file_of(module: object) -> Path:
    """The file that a module came from. Asking does not make a lazy module load."""
    spec = attempt(object.__getattribute__, module, "__spec__")
    return Path(getattr(spec, "origin", None) or "")


def pack_of(module: object) -> str | None:
    """The key in SOURCES of a module's folder, or None if it is built into the interpreter."""
    return next((pack for pack, at in SOURCES.items() if file_of(module).is_relative_to(at)), None)


def compiled(module: object) -> types.CodeType:
    """A module's bytecode, without its docstrings and assertions."""
    pack = pack_of(module) or ""
    path = file_of(module).relative_to(SOURCES[pack])
    source = file_of(module).read_bytes()
    return compile(source, str(path), "exec", dont_inherit=True, optimize=2)


def called_from(extension: Path) -> Iterator[object]:
    """The Python functions that a C extension names, as numpy's does to sum an array."""
    binary = extension.read_bytes()
    for found in set(re.findall(rb"(?:numpy\._|pygame\.)[a-z_.]+(?=\0)", binary)):
        if (name := found.decode()) not in HOLLOW:
            module = attempt(importlib.import_module, name)
            for key, value in list(getattr(module, "__dict__", {}).items()):
                if b"\0" + key.encode() + b"\0" in binary and callable(value):
                    yield value


def write(pack: str, path: Path, contents: bytes | types.CodeType) -> None:
    """Writes a file into a pack's folder. Code is written as a .pyc."""
    if isinstance(contents, types.CodeType):
        contents = importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(contents)
        path = path.with_name(path.name.split(".")[0] + ".pyc")
    target = STAGED / "out" / pack / path
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(contents)


def ship(name: str, module: object, reached: set[str]) -> None:
    """Writes a module into its pack, empty if it is in HOLLOW and the game cannot reach it."""
    if not (pack := pack_of(module)):
        return
    path = file_of(module).relative_to(SOURCES[pack])
    if name in HOLLOW - reached:
        write(pack, path, compile("", str(path), "exec"))
    else:
        write(
            pack, path, compiled(module) if path.suffix == ".py" else file_of(module).read_bytes()
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    reach = Reach()
    importlib.import_module("numpy")  # The page imports these two by itself.
    importlib.import_module("pygame")
    boot = importlib.import_module("boot")
    reach.follow(boot.start)
    for name, module in sorted(sys.modules.items()):
        ship(name, module, reach.modules)
