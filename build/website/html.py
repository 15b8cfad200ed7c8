"""Puts the page together as one file, from page/ and a loader in loaders/."""

import json
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
SCRIPTS = ("cover.js", "address.js", "files.js", "share.js", "outline.js", "input.js", "host.js")


class Addresses(NamedTuple):
    """Where things are published. Each is "" if that is not known."""

    site: str = ""
    """The folder of index.html. It ends with a slash."""
    source: str = ""


UNPUBLISHED = Addresses()


def source(name: str) -> str:
    """The text of a file in this folder."""
    return (HERE / name).read_text("utf-8")


def declare(**constants: object) -> str:
    """JavaScript that declares these constants."""
    return "".join(f"const {name} = {json.dumps(value)};\n" for name, value in constants.items())


def page(
    release: str,
    loader: str,
    references: Mapping[str, str],
    pictures: str = "",
    head: str = "",
    body: str = "",
    icon: str = "favicon.png",
) -> str:
    """The page's HTML. `release` names the files that it needs, and is empty if it needs none.

    `pictures` and `loader` are scripts that share the scope of those in page/. `references` has the
    addresses that Help offers beside the paper. `head` and `body` are further tags.
    """
    shared = (source(f"page/{name}") for name in SCRIPTS)
    script = "\n".join([declare(REFERENCES=references), *shared, pictures, loader])
    style = source("page/style.css")
    return Template(source("page/index.html")).substitute(
        release=release, style=style, script=script, head=head, body=body, icon=icon
    )
