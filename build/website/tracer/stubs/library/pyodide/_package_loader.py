"""In place of Pyodide's installer of wheels. The page puts every module in place itself."""

from pathlib import PurePosixPath

SITE_PACKAGES = DSO_DIR = PurePosixPath("/usr/lib")


def init_loaded_packages() -> None:
    """Pyodide calls this as it starts."""
