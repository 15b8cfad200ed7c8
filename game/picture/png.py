from .shapes import png_of as png_of
