"""The sverl-tac-toe command. It imports pygame only for the game, a picture or a link."""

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
    words = sys.argv[1:] if arguments is None else arguments
    try:  # The imports are in here, so that an early Ctrl-C is caught too.
        if words:
            from . import commands

            commands.run(words)
        else:  # A new game opens sooner without the parser.
            from .. import launch

            launch.play()
    except ValueError as error:
        print(f"{COMMAND}: {error}", file=sys.stderr)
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
