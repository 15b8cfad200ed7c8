"""Most tests open the self-contained site. `light` opens the other, on a stand-in for pygbag."""

import pytest
from pages import CDN, Host, stand_in_for_cdn
from playwright.sync_api import sync_playwright
from website.command import RUNTIME, build
from website.hosting import hosted
from website.visit import DESKTOP, PHONE, Visit, launch

collect_ignore = ["reader.py"]  # A program for the system's own Python.

# Last in line, so that it hears of every import that fails, even one whose error is then caught.
WATCH_IMPORTS = """
import sys
class Missing:
    names = []
    find_spec = classmethod(lambda cls, name, *_: cls.names.append(name))
sys.meta_path.append(Missing)
"""


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The folder of the self-contained site."""
    folder = tmp_path_factory.mktemp("host") / "some folder" / "game"
    folder.parent.mkdir()
    build(folder, RUNTIME)
    return folder


@pytest.fixture(scope="session")
def site(built):
    """Its address."""
    with hosted(built.parents[1], handler=Host) as address:
        yield f"{address}some%20folder/game/"


@pytest.fixture(scope="session")
def built_light(tmp_path_factory):
    """The folder of the light site."""
    folder = tmp_path_factory.mktemp("light") / "web"
    build(folder)
    return folder


@pytest.fixture(scope="session")
def light_site(built_light):
    with hosted(built_light) as address:
        yield address


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    return launch(playwright)


@pytest.fixture
def new_context(browser):
    """Makes a browser profile of the test's own."""
    contexts = []

    def new_context(device=DESKTOP):
        contexts.append(browser.new_context(**device))
        return contexts[-1]

    yield new_context
    for context in contexts:
        context.unroute_all(behavior="ignoreErrors")
        context.close()


@pytest.fixture
def visit(new_context, site):
    """Opens a tab of the test's own."""
    return lambda suffix="", device=DESKTOP: Visit(new_context(device), site + suffix)


@pytest.fixture
def light(new_context, light_site):
    """Opens the light site. `routes` are Playwright's handlers by pattern, and come first."""

    def light(suffix="", routes=None):
        context = new_context()
        for pattern, handler in ({f"{CDN}**": stand_in_for_cdn} | (routes or {})).items():
            context.route(pattern, handler)
        return Visit(context, light_site + suffix)

    return light


@pytest.fixture(scope="session")
def shared(browser, site):
    """One page load for each kind of device, lent to test after test."""
    tabs = {}

    def lend(device):
        key = device is PHONE
        if key not in tabs:
            tabs[key] = Visit(browser.new_context(**device), site)
            tabs[key].settle()
            tabs[key].page.evaluate("code => gameHost.pyodide.runPython(code)", WATCH_IMPORTS)
        tab = tabs[key]
        tab.page.set_viewport_size(device["viewport"])
        tab.page.mouse.move(0, 0)
        tab.open("")
        yield tab
        assert not tab.complaints
        assert not tab.page.evaluate("gameHost.pyodide.runPython('Missing.names').toJs()")

    return lend


@pytest.fixture
def desktop(shared):
    yield from shared(DESKTOP)


@pytest.fixture
def phone(shared):
    yield from shared(PHONE)
