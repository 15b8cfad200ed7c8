"""Files that are made by a program and committed. Each module has a `main()`."""
