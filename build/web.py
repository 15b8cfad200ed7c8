"""Builds the static site: python build/web.py --help"""

from website.command import main

if __name__ == "__main__":
    main()
