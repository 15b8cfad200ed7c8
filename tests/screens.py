"""A virtual screen, for tests that need real windows and real input."""

import contextlib
import os
import subprocess
import time


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def virtual_screen(size="1280x800"):
    """The environment in which programs use it."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp"]
    with running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}"}


def xdotool(environment, *arguments):
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True).stdout


def eventually(find, seconds=120):
    """The first thing that `find` returns that is true."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)
    return found
