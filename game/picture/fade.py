from .shapes import Fade as Fade
