"""Puts the page together as one file, from page/ and a loader in loaders/."""

from pathlib import Path
from string import Template

HERE = Path(__file__).resolve().parent
SCRIPTS = ("cover.js", "address.js", "files.js", "share.js", "input.js", "host.js")


def source(name: str) -> str:
    return (HERE / name).read_text("utf-8")


def page(release: str, loader: str, head: str = "", body: str = "") -> str:
    """`loader` is a script that shares the others' scope. `head` and `body` are further tags."""
    script = "\n".join([*(source(f"page/{name}") for name in SCRIPTS), loader])
    return Template(source("page/index.html")).substitute(
        release=release, style=source("page/style.css"), script=script, head=head, body=body
    )
