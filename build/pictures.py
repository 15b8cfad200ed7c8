"""Remakes the icon and the docs' pictures from the real game: python build/pictures.py

Needs Pillow.
"""

from generated.pictures import main

if __name__ == "__main__":
    main()
