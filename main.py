"""Opens the game. In the browser, the page imports this module and awaits `main()`."""


async def main() -> None:
    from game.app import App

    app = App()
    app.rehearse()  # Behind the loading screen.
    await app.run()


if __name__ == "__main__":
    from game import cli

    raise SystemExit(cli.main())
