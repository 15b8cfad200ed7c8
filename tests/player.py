"""Plays the real loop with real pygame events, on a clock that the test controls."""

from pathlib import Path

import pygame

from game.app import App
from game.hosts.host import File, Files, Kept, Link, Remembered
from game.hosts.window import Window
from game.opening import OPENING
from game.picture.outline import flatten
from game.picture.shapes import Clipped, Text

SIZES = [(320, 568), (390, 664), (667, 375), (1024, 768), (1280, 720), (1920, 1080)]


class Page(Window):
    """A window that behaves as a page does: it has an address, and keeps what it is told to."""

    is_page = can_embed = True

    def __init__(self):
        super().__init__()
        self.files, self.kept, self.remembered, self.copied, self.saved = {}, None, "", "", {}

    def news(self):
        return [self._numbered(news) for news in super().news()]

    def _numbered(self, news):
        if not isinstance(news, Files):
            return news
        first = 1 + max(self.files, default=0)
        for number, file in enumerate(news.files, first):
            name, contents = Path(file.name).name, Path(file.name).read_bytes()
            self.files[number] = File(name, lambda contents=contents: contents, number)
        return Files([file for number, file in self.files.items() if number >= first])

    def keep(self, memo, files):
        self.kept = Kept(memo, [self.files[number] for number in files])

    def remember(self, text):
        self.remembered = " ".join({*self.remembered.split(), *text.split()})

    def copy(self, kind, text, done):
        self.copied = text
        self._news.append(done)

    def save(self, name, data):
        self.saved[name] = data


class Player:
    window = None

    def __init__(self, state=OPENING, page=None):
        """With `page`, it is a visit to that address in a browser."""
        if Player.window:  # Left to the collector, its last events would reach some later game.
            Player.window.destroy()
        self.now = 0.0
        self.app = App(state, clock=lambda: self.now, host=None if page is None else Page(), seed=1)
        self.app.host.work_seconds = float("inf")  # So that no test depends on the machine's speed.
        Player.window = self.app.host.window
        pygame.event.clear()
        if page is None:
            self.app.frame()
        else:
            self.open(page)

    def reload(self, keeps_files=True):
        """Starts the game afresh in the same page, with only what a browser would keep."""
        self.app.frame()
        host, address = self.app.host, self.report["link"]
        self.app = App(clock=lambda: self.now, host=host, seed=self.state.seed)
        host._news += [Remembered(host.remembered)]
        host._news += [host.kept if keeps_files else host.kept._replace(files=[])]
        return self.open(address)

    def other_tab_remembers(self, text):
        self.app.host.remember(text)
        self.app.host._news.append(Remembered(self.app.host.remembered))
        return self.wait(0)

    def post(self, kind, **attributes):
        pygame.event.post(pygame.Event(kind, **attributes))
        return self.app.frame()

    def wait(self, seconds=1):
        self.now += seconds
        self.app.frame()
        return self

    def press(self, keys, mod=0):
        for name in keys.split():
            typed = name if len(name) == 1 else ""
            key = pygame.key.key_code(name.replace("_", " "))
            self.post(pygame.KEYDOWN, key=key, mod=mod, unicode=typed)
        return self

    def hover(self, name):
        self.post(pygame.MOUSEMOTION, pos=self.targets[name].center, touch=False)
        return self

    def click(self, *names, touch=False, hold=0.0, button=1):
        """Scrolls to each if it must, and takes a moment over it, as people do."""
        for name in names:
            self.now += 0.36
            self.reveal(name).click_at(self.targets[name].center, touch, hold, button)
        return self

    def tap(self, *names, hold=0.0):
        return self.click(*names, touch=True, hold=hold)

    def click_at(self, position, touch=False, hold=0.0, button=1):
        at = {"pos": position, "touch": touch}
        self.post(pygame.MOUSEMOTION, **at)
        self.post(pygame.MOUSEBUTTONDOWN, button=button, **at)
        if hold:
            self.wait(hold)
        self.post(pygame.MOUSEBUTTONUP, button=button, **at)
        return self

    def wheel(self, notches):
        self.post(pygame.MOUSEWHEEL, x=0, y=-round(notches), precise_y=-notches)
        return self

    def reveal(self, name):
        target = next(t for t in self.canvas.targets if t.spot.name == name)
        if target.scroll is not None:
            self.wheel((target.scroll - self.canvas.scrolling.at) / 60)
        return self

    def drop(self, *paths):
        for path in paths:
            pygame.event.post(pygame.Event(pygame.DROPFILE, file=str(path)))
        self.app.frame()
        while self.report["busy"] and self.app.notice.startswith("Reading"):
            self.app.frame()
        return self

    def answer(self, *words, opens=True):
        """Answers each question about a file with one of these words, or else the first answer."""
        while names := [t.spot.name for t in self.canvas.targets if "answer " in t.spot.name]:
            self.click(next((n for n in names if n.removeprefix("answer ") in words), names[0]))
        return self.click("open file") if opens else self

    def resize(self, size):
        self.app.host.window.size = size
        self.post(pygame.WINDOWSIZECHANGED)
        return self

    def open(self, text):
        self.app.host._news.append(Link(text))
        self.app.frame()
        return self

    @property
    def state(self):
        return self.app.state

    @property
    def board(self):
        return self.state.history.board

    @property
    def canvas(self):
        return self.app.display.canvas

    @property
    def report(self):
        return self.app.display.report()

    @property
    def said(self):
        """The whole screen in words."""
        return self.report["spoken"]

    @property
    def parts(self):
        """All that a screen reader finds, in its order."""
        return list(flatten(self.canvas.outline))

    def part(self, name):
        return next(part for part in self.parts if part.name == name)

    def hear(self, *news):
        self.app.host._news += news
        return self.wait(0)

    @property
    def targets(self):
        return {target.spot.name: target.rect for target in reversed(self.canvas.targets)}

    @property
    def texts(self):
        """Those that are wholly in sight."""
        return [shape for shape in self.canvas.shapes if isinstance(shape, Text)]

    @property
    def words(self):
        shapes = (s.shape if isinstance(s, Clipped) else s for s in self.canvas.shapes)
        return " ".join(shape.text for shape in shapes if isinstance(shape, Text))

    def written_on(self, name):
        rect = self.targets[name]
        return [text.text for text in self.texts if rect.contains(text.area)]

    @property
    def numbers(self):
        """What the nine cells show, read from the foot of each."""
        found, texts, targets = [], self.texts, self.targets
        for rect in (targets[f"cell {cell}"] for cell in range(9)):
            foot = pygame.Rect(rect.x, rect.y + rect.h * 0.68, rect.w, rect.h * 0.32)
            inside = [t.text for t in texts if foot.collidepoint(pygame.Rect(t.area).center)]
            found.append("".join(inside))
        return found

    def colour(self, cell):
        rect = self.targets[f"cell {cell}"]
        return tuple(self.app.host.surface().get_at((rect.x + rect.w // 8, rect.centery)))[:3]

    def pixels(self):
        return pygame.image.tobytes(self.app.host.surface(), "RGB")
