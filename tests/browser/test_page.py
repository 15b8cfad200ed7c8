"""What the page does for the game: the picker, the clipboard, keys and touches."""

import re

import pytest
from pages import finger
from website.html import source

from explain.tictactoe.policy_file import MAX_BYTES

BLOCK = "v=2_moves=a1b2c1b1"


def test_a_large_file_is_read_without_the_newest_base64(desktop, flawed_file):
    desktop.page.evaluate("""() => {
        window.toBase64 = Uint8Array.prototype.toBase64;
        delete Uint8Array.prototype.toBase64;
    }""")
    desktop.drop("wide.json", (flawed_file.read_text() + " " * 1_000_000).encode("utf-16"))
    desktop.settle("s.spoken.includes('Loaded wide.json')")
    desktop.page.evaluate("() => { Uint8Array.prototype.toBase64 = toBase64; }")


def test_the_page_reads_as_much_of_a_file_as_the_reader_allows():
    assert int(re.search(r"MAX_FILE_BYTES = (\d+)", source("page/files.js"))[1]) == MAX_BYTES


def test_a_cancelled_picker_forgets_its_role(desktop, flawed_file):
    with desktop.page.expect_file_chooser():
        desktop.click("settings", "load opponent")
    desktop.page.dispatch_event("#picker", "cancel")
    desktop.drop("mine.json", flawed_file.read_text())
    link = desktop.settle("s.spoken.includes('Loaded')")["link"]
    assert "policy=own" in link and "opponent=own" not in link


@pytest.mark.parametrize("stuck", [".", ")", "%29.", "]"])
def test_a_link_opens_with_punctuation_stuck_to_it(desktop, site, stuck):
    assert desktop.open(BLOCK + stuck)["link"] == BLOCK
    assert desktop.page.evaluate("location.href") == f"{site}#{BLOCK}"


def test_a_refused_copy_is_offered_by_hand(visit, site):
    tab = visit(f"#{BLOCK}")
    tab.settle()
    tab.page.evaluate("""() => {
        document.execCommand = () => false;
        navigator.clipboard.writeText = () => Promise.reject();
    }""")
    tab.press("c")
    assert f"{site}#{BLOCK}" in tab.settle("s.spoken.includes('would not copy')")["spoken"]
    assert tab.page.input_value("#offer textarea") == f"{site}#{BLOCK}"
    assert tab.press("r", "Escape")["link"] == BLOCK  # The keys were the dialog's.
    assert tab.page.is_hidden("#offer") and tab.press("r")["link"] == ""


@pytest.mark.parametrize(("key", "modifiers"), [("z", 2), ("z", 4), ("я", 2)])
def test_undo_by_ctrl_or_cmd_on_any_layout(desktop, key, modifiers):
    keyboard = desktop.page.context.new_cdp_session(desktop.page)
    event = {"key": key, "code": "KeyZ", "windowsVirtualKeyCode": 90, "modifiers": modifiers}
    desktop.open(BLOCK)
    for _ in range(2):  # With no key coming up, as on a Mac.
        assert desktop.press("r")["link"] == ""
        keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **event})
        assert desktop.settle()["link"] == BLOCK


def test_a_cancelled_touch_plays_nothing(phone):
    touch = finger(phone)
    touch("touchStart", phone.centre("cell 4"))
    touch("touchCancel")
    assert "moves" not in phone.settle()["link"]
    assert "moves=a1" in phone.tap("cell 6")["link"]
