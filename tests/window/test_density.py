"""The real window on a Wayland screen of single and double density, with a real pointer."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from screens import eventually, running, virtual_screen, xdotool

ROOT = Path(__file__).parents[2]
# The kiosk shell gives it the whole screen. It notes what it shows whenever that changes.
GAME = """
import json, os, sys
from game.app import App

app = App()
def show(report):
    with open(sys.argv[1] + ".new", "w") as file:
        json.dump(report() | {"pixels": app.host.surface().size, "ratio": app.host.ratio()}, file)
    os.replace(file.name, sys.argv[1])
app.host.show = show
app.run()
"""


@pytest.mark.parametrize("scale", [1, 2])
def test_it_draws_every_pixel_and_clicks_land(scale, tmp_path):
    note, pixels = tmp_path / "shown.json", [800 * scale, 500 * scale]

    def shown():
        return json.loads(note.read_text()) if note.exists() else {}

    weston = "weston --backend=x11-backend.so --shell=kiosk-shell.so --use-pixman --no-config"
    weston += f" --socket=wayland-test --width=800 --height=500 --scale={scale}"
    with virtual_screen("{}x{}".format(*pixels)) as screen:
        screen |= {"XDG_RUNTIME_DIR": str(tmp_path)}
        wayland = screen | {"WAYLAND_DISPLAY": "wayland-test", "SDL_VIDEODRIVER": "wayland"}
        with running(weston.split(), env=screen, stderr=subprocess.DEVNULL):
            eventually((tmp_path / "wayland-test").exists)
            with running([sys.executable, "-c", GAME, note], env=wayland, cwd=ROOT):
                eventually(lambda: shown().get("pixels") == pixels)
                assert shown()["ratio"] == scale
                x, y, width, height = shown()["targets"]["cell 8"]

                def click():  # Again and again, since the window is shown a moment later.
                    xdotool(screen, "mousemove", x + width // 2, y + height // 2, "click", 1)
                    return "moves=" in shown()["link"]

                eventually(click)
                assert "moves=c1" in shown()["link"]
