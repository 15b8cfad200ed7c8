"""The sverl-tac-toe command. It imports pygame only to open the game or to save a picture."""

import io
import os
import sys
from collections.abc import Sequence

from .. import COMMAND

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the command, and returns its exit status."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    sys.stdout = sys.stdout or io.StringIO()  # It is None in a process that has no output.
    try:
        # In here, so that an early Ctrl-C is caught too.
        from explain.report.names import printable

        from . import commands, options

        chosen = options.parse(sys.argv[1:] if arguments is None else arguments)
        if text := getattr(commands, chosen.command)(chosen):
            print(printable(text), flush=True)
    except ValueError as error:
        print(f"{COMMAND}: {_message(error)}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Python flushes once more on exit.
        if isinstance(error, BrokenPipeError):
            return PIPE_CLOSED
        print(f"{COMMAND}: {error}", file=sys.stderr)
        return BAD_INPUT
    return 0


def _message(error: ValueError) -> str:
    """The error on one line, or its list of questions. It ends in the option that may mend it."""
    from explain.tictactoe.policy import OptionError

    from ..shell import command_line

    if not isinstance(error, OptionError):
        return " ".join(str(error).splitlines())
    gap = "\n" if "\n" in str(error) else " "
    return f"{error}{gap}For example, add {command_line([f'--{error.option}', str(error.value)])}"
