"""Plays the real loop with real pygame events, on a clock that the test controls."""

import pygame

from game.app import App
from game.picture.shapes import Text
from game.state import link

SIZES = [(360, 640), (844, 390), (1280, 720), (2560, 1440)]


class Player:
    def __init__(self, state=None):
        self.now = 0.0
        self.app = App(state, clock=lambda: self.now)
        self.app.host.work_seconds = float("inf")  # So that no test depends on the machine's speed.
        pygame.event.clear()
        self.app.frame()

    def post(self, kind, **attributes):
        pygame.event.post(pygame.Event(kind, **attributes))
        return self.app.frame()

    def wait(self, seconds):
        self.now += seconds
        return self.app.frame()

    def press(self, keys, mod=0):
        for name in keys.split():
            typed = name if len(name) == 1 else ""
            self.post(pygame.KEYDOWN, key=pygame.key.key_code(name), mod=mod, unicode=typed)
        return self

    def hover(self, name):
        self.post(pygame.MOUSEMOTION, pos=self.targets[name].center, touch=False)
        return self

    def click(self, *names, touch=False, hold=0.0, button=1):
        for name in names:
            at = {"pos": self.targets[name].center, "touch": touch}
            if touch:
                self.post(pygame.FINGERDOWN, x=0.5, y=0.5)
            self.post(pygame.MOUSEMOTION, **at)
            self.post(pygame.MOUSEBUTTONDOWN, button=button, **at)
            self.wait(hold)
            self.post(pygame.MOUSEBUTTONUP, button=button, **at)
        return self

    def drop(self, path):
        self.post(pygame.DROPFILE, file=str(path))
        return self

    def resize(self, size):
        pygame.display.set_mode(size, pygame.RESIZABLE)
        self.app.frame()
        return self

    def open(self, text):
        self.app.dispatch(lambda state: link.follow(text, state))
        self.app.frame()
        return self

    @property
    def state(self):
        return self.app.state

    @property
    def board(self):
        return self.state.history.board

    @property
    def targets(self):
        return {target.name: target.rect for target in self.app.canvas.targets}

    @property
    def texts(self):
        return [shape for shape in self.app.canvas.shapes if isinstance(shape, Text)]

    @property
    def words(self):
        return " ".join(text.text for text in self.texts)

    def written_on(self, name):
        rect = self.targets[name]
        return [text.text for text in self.texts if rect.contains(text.area)]

    @property
    def numbers(self):
        """What the nine cells show, read from the lowest text in each."""
        found, texts, targets = [], self.texts, self.targets
        for cell in range(9):
            inside = [text for text in texts if targets[f"cell {cell}"].contains(text.area)]
            found.append(max(inside, key=lambda text: text.area[1]).text)
        return found

    def colour(self, cell):
        rect = self.targets[f"cell {cell}"]
        return tuple(self.app.host.surface().get_at((rect.x + rect.w // 8, rect.centery)))[:3]

    def pixels(self):
        return pygame.image.tobytes(self.app.host.surface(), "RGB")
