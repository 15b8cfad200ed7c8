"""Paints shapes into a PNG file a band at a time, since all at once would stall a browser."""

import struct
import zlib
from collections.abc import Generator, Sequence

import pygame

from .shapes import Shape, paint_part

BAND = 60


def png_of(shapes: Sequence[Shape], width: int, height: int) -> Generator[None, None, bytes]:
    surface = pygame.Surface((width, height), depth=32)
    packer, packed, line = zlib.compressobj(3), b"", 3 * width
    for top in range(0, height, BAND):
        yield
        band = pygame.Rect(0, top, width, BAND).clip(surface.get_rect())
        paint_part(surface, shapes, band)
        pixels = pygame.image.tobytes(surface.subsurface(band), "RGB")
        lines = (pixels[start : start + line] for start in range(0, len(pixels), line))
        packed += packer.compress(b"\0" + b"\0".join(lines))  # Each line begins: no filter.
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)  # Eight bits each of RGB.
    chunks = b"IHDR" + header, b"IDAT" + packed + packer.flush(), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
