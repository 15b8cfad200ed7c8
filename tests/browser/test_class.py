"""What a class takes from the site: exercises, the lab, the paper, the source and pasted links."""

import io
import shutil
import zipfile
from pathlib import Path

import pytest
from pages import Host, open_lesson
from PIL import Image
from website.bundle import ONE_FILE
from website.hosting import hosted
from website.lab import students_copy
from website.visit import PHONE, Visit

from game.hosts.host import PAPER

LINK = "v=2_moves=a1b2c1b1"


def downloaded(tab, name):
    """The file that a button in Help gives."""
    with tab.page.expect_download() as download:
        tab.click("help", name)
    tab.settle(f"s.spoken.includes('Sent {download.value.suggested_filename}')")
    return Path(download.value.path()).read_bytes()


def test_the_students_page_gives_the_lab_and_the_line_that_installs_it(visit, site, built):
    page = visit("exercises.html", PHONE).page
    page.wait_for_load_state()
    (wheel,) = built.glob("*.whl")
    assert page.inner_text("pre") == f'pip install matplotlib "{site}{wheel.name}"'
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    with page.expect_download() as download:
        page.get_by_role("link", name="the notebook").click()
    assert Path(download.value.path()).read_text("utf-8") == students_copy()


def test_a_chat_finds_a_preview(desktop, built):
    name = desktop.page.get_attribute("meta[property='og:image']", "content")
    picture = Image.open(built / name)
    assert picture.size == (1200, 630) and len(picture.getcolors(10**6)) > 100


@pytest.mark.parametrize("kind", ["self-contained", "light"])
def test_the_lab_and_the_source_download_and_the_paper_opens(visit, light, kind):
    tab = light() if kind == "light" else visit()
    assert downloaded(tab, "lab").decode() == students_copy()
    source = zipfile.ZipFile(io.BytesIO(downloaded(tab, "source")))
    assert "sverl-tac-toe/game/app.py" in source.namelist()
    tab.page.context.route(PAPER, lambda route: route.fulfill(body="The paper"))
    with tab.page.context.expect_page() as opened:
        tab.click("help", "paper")
    opened.value.wait_for_url(PAPER)
    assert opened.value.evaluate("window.opener") is None

    tab.page.context.set_offline(True)
    tab.click("help", "lab")
    assert "Sent" not in tab.settle("s.spoken.includes('needs the network')")["spoken"]


def test_the_one_file_offers_no_file_of_the_site(new_context, built):
    targets = Visit(new_context(), (built / ONE_FILE).as_uri()).click("help")["targets"]
    assert {"paper", "lab", "source"} & set(targets) == {"paper"}


def test_a_sandbox_that_allows_no_new_tab_gives_the_address(new_context, site, tmp_path):
    frame = f'<iframe src="{site}" sandbox="allow-scripts" width="1280" height="690"></iframe>'
    with hosted(tmp_path) as address:
        tab = open_lesson(new_context(), tmp_path, address, frame)
        tab.click("help", "paper")
        assert tab.game.input_value("#offer textarea") == PAPER


def test_the_game_is_sent_to_the_downloads_only_if_it_came(new_context, built, tmp_path):
    shutil.copytree(built, tmp_path / "web", ignore=shutil.ignore_patterns(ONE_FILE, "pictures-*"))
    with hosted(tmp_path / "web", handler=Host) as address:
        tab = Visit(new_context(), address)
        tab.click("share", "one file")
        tab.settle("s.spoken.includes('would not send')")
    tab.click("share", "one file")
    assert "Sent" not in tab.settle("s.spoken.includes('needs the network')")["spoken"]


def test_pasted_text_opens_its_link_or_leaves_the_game_alone(desktop):
    def paste(text):
        desktop.page.context.grant_permissions(["clipboard-write"])
        desktop.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        return desktop.press("Control+v")

    assert paste(f"Voilà: {LINK[:14]}\n{LINK[14:]}. Why?")["link"] == LINK
    assert desktop.page.url.endswith(f"#{LINK}")
    state = paste("https://example.com/guide#top")
    assert state["link"] == LINK and "no link" in state["spoken"]
