"""The lesson's exercises as plain pages of real links, made from docs/teaching.md."""

import re
from string import Template

from website.folders import ROOT
from website.html import source

LESSON = ROOT / "docs/teaching.md"
FRAGMENT = r"#v=[\w=-]+"
ANSWER = r"(?ms)^Answer:.*?(?=^### |\Z)"
"""An answer runs to the end of its exercise."""


def exercise_links(lesson: str) -> list[str]:
    """Every link in the exercises, without its "#"."""
    return [fragment[1:] for fragment in re.findall(FRAGMENT, _exercises(lesson))]


def lesson_page(lesson: str, wheel: str, with_answers: bool) -> str:
    """HTML for the teacher, or without the answers for the students. `wheel` is a file's name."""
    from markdown_it import MarkdownIt

    text = _exercises(lesson) if with_answers else re.sub(ANSWER, "", _exercises(lesson))
    html = MarkdownIt("commonmark", {"html": False}).enable("table").render(text)
    for pattern, replacement in (
        (r"<(/?)h3>", r"<\1h2>"),
        (r'<a href="(?!https://)[^"]*">(.*?)</a>', r"\1"),  # The site has none of the manual.
        (rf"<code>({FRAGMENT})</code>", r'<a href="index.html\1">\1</a>'),
        (rf"<pre><code[^>]*>((?:{FRAGMENT}\n)+)</code></pre>", _buttons),
        (r"<p>Answer:", r'<p class="answer">Answer:'),
    ):
        html = re.sub(pattern, replacement, html, flags=re.DOTALL)
    title = "Answers" if with_answers else "Exercises"
    page = Template(source("page/exercises.html"))
    return page.substitute(title=title, exercises=html, wheel=wheel)


def _exercises(lesson: str) -> str:
    """The section "Exercises", from its first exercise on."""
    section = re.search(r"(?ms)^## Exercises$.*?(^### .*?)(?=^## |\Z)", lesson)
    if not section:
        raise ValueError('docs/teaching.md has no "## Exercises" with a "### " heading under it.')
    return section[1]


def _buttons(block: re.Match[str]) -> str:
    links = (
        f'<p><a class="open" href="index.html{fragment}">Open in the game</a></p>'
        for fragment in block[1].split()
    )
    return "\n".join(links)
