"""Opens the game. In the browser, the page imports this module and awaits `main()`."""


async def main() -> None:
    from game.app import App

    await App().run()


if __name__ == "__main__":
    from game import cli

    raise SystemExit(cli.main())
