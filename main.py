"""Opens the game. In the browser, the page imports this module and awaits `main()`."""

WRONG_PAGE = "This game needs its own page. Not `pygbag .`, but: python build/web.py --serve"


async def main() -> None:
    """Runs the game in a page, which gets its turn between frames."""
    import asyncio

    from game.app import App

    app = App()
    while app.running:
        app.step()
        await asyncio.sleep(0)  # In a page, that is one animation frame.


def command() -> int:
    """Runs the command as it is installed, so that `import game` is left to the user's own code."""
    import importlib.util
    import sys
    from pathlib import Path

    if sys.platform == "emscripten":  # pygbag's own page runs this file as a script.
        platform = importlib.import_module("platform")
        platform.window.document.body.innerText = WRONG_PAGE
        return 2
    root = Path(__file__).resolve().parent
    sys.path[:] = [folder for folder in sys.path if folder != str(root)]
    for name, folder in ("sverl_tac_toe", "game"), ("explain", "explain"):
        spec = importlib.util.spec_from_file_location(name, root / folder / "__init__.py")
        assert spec and spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return importlib.import_module("sverl_tac_toe.cli").main()


if __name__ == "__main__":
    try:
        raise SystemExit(command())
    except KeyboardInterrupt:  # While numpy loads.
        raise SystemExit(130) from None
