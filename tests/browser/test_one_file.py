"""sverl-tac-toe.html in Chromium. test_engines.py also opens it in real windows."""

import shutil

from pages import expect_failure
from website.bundle import ONE_FILE
from website.visit import Visit

BLOCK = "v=2_moves=a1b2c1b1"


def test_alone_and_offline_it_opens_a_link_and_survives_a_reload(
    new_context, built, flawed_file, tmp_path
):
    assert (built / ONE_FILE).stat().st_size < 10e6
    address = shutil.copy(built / ONE_FILE, tmp_path / "für Class #2.html").as_uri()
    context = new_context()
    context.set_offline(True)
    tab = Visit(context, f"{address}#v=2_moves=a1b2")
    assert tab.click("cell 8")["link"] == BLOCK
    tab.drop("mine.json", flawed_file.read_text())
    mine = tab.settle("s.spoken.includes('Loaded')")["link"]
    tab.page.reload()
    assert tab.settle()["link"] == mine and "policy=own" in mine
    assert all(url.startswith((address, "blob:", "data:")) for url in tab.requests)
    assert not tab.complaints


def test_index_from_the_disk_leads_to_it(new_context, built):
    tab = Visit(new_context(), f"{(built / 'index.html').as_uri()}#{BLOCK}")
    assert expect_failure(tab, ONE_FILE) == ""
    with tab.page.expect_navigation():
        tab.page.click("#cover a")
    assert tab.settle()["link"] == BLOCK


def test_on_a_course_page_it_shares_its_own_address(visit, site):
    tab = visit(f"{ONE_FILE}#{BLOCK}")
    tab.page.context.grant_permissions(["clipboard-read"])
    tab.settle()
    tab.press("c")
    tab.settle("s.spoken.includes('Link copied')")
    assert tab.page.evaluate("navigator.clipboard.readText()") == f"{site}{ONE_FILE}#{BLOCK}"


def test_a_copy_that_was_cut_short_says_so(new_context, built, tmp_path):
    (tmp_path / ONE_FILE).write_bytes((built / ONE_FILE).read_bytes()[:3_000_000])
    expect_failure(Visit(new_context(), (tmp_path / ONE_FILE).as_uri()), "incomplete")
