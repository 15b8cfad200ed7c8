"""Remakes the bundled fonts: python build/fonts.py FOLDER_WITH_ROBOTO

The source is Debian's fonts-roboto-unhinted. Needs fonttools.
"""

from generated.fonts import main

if __name__ == "__main__":
    main()
