"""The lesson's exercises as a plain page of real links, made from docs/teaching.md."""

import re
from string import Template

from website.html import source

FRAGMENT = r"#v=[\w=-]+"


def exercises_page(lesson: str) -> str:
    """HTML for the lesson's section "Exercises". Each answer stays shut until it is asked for."""
    from markdown_it import MarkdownIt

    section = re.search(r"(?ms)^## Exercises$.*?(^### .*?)(?=^## |\Z)", lesson)
    if not section:
        raise ValueError('docs/teaching.md has no "## Exercises" with a "### " heading under it.')
    html = MarkdownIt("commonmark", {"html": False}).enable("table").render(section[1])
    for pattern, replacement in (
        (r"<(/?)h3>", r"<\1h2>"),
        (r'<a href="(?!https://)[^"]*">(.*?)</a>', r"\1"),  # The site has none of the manual.
        (rf"<code>({FRAGMENT})</code>", r'<a href="index.html\1">\1</a>'),
        (rf"<pre><code[^>]*>((?:{FRAGMENT}\n)+)</code></pre>", _buttons),
        (r"<p>Answer: (.*?)</p>", r"<details><summary>Answer</summary><p>\1</p></details>"),
    ):
        html = re.sub(pattern, replacement, html, flags=re.DOTALL)
    return Template(source("page/exercises.html")).substitute(exercises=html)


def _buttons(block: re.Match[str]) -> str:
    links = (
        f'<p><a class="open" href="index.html{fragment}">Open in the game</a></p>'
        for fragment in block[1].split()
    )
    return "\n".join(links)
