"""The static site: its page, how it is packed and served, and a browser to try it in."""
