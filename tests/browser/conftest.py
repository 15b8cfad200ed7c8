import pytest
from playwright.sync_api import sync_playwright
from website import command as web
from website.visit import DESKTOP, PHONE, RUNTIME, Visit, launch


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    assert (RUNTIME / "pyodide.mjs").exists(), f"Build the runtime: build/runtime.sh {RUNTIME}"
    folder = tmp_path_factory.mktemp("built") / "web"
    web.build(folder)
    return folder


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def visit(browser, site):
    """Opens a tab of the test's own."""
    contexts = []

    def visit(suffix="", tamper=None, site=site):
        contexts.append(browser.new_context(**DESKTOP))
        return Visit(contexts[-1], site, suffix, tamper)

    yield visit
    for context in contexts:
        context.unroute_all(behavior="ignoreErrors")
        context.close()


@pytest.fixture(scope="session")
def shared(browser, site):
    """One page load for each kind of device, lent to test after test."""
    tabs = {}

    def lend(device):
        key = device is PHONE
        if key not in tabs:
            tabs[key] = Visit(browser.new_context(**device), site)
            tabs[key].settle()
        tab = tabs[key]
        tab.page.set_viewport_size(device["viewport"])
        tab.page.mouse.move(0, 0)
        tab.open("")
        yield tab
        assert not tab.complaints

    return lend


@pytest.fixture
def desktop(shared):
    yield from shared(DESKTOP)


@pytest.fixture
def phone(shared):
    yield from shared(PHONE)
