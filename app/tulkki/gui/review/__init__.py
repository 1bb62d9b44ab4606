"""Reviewing a document row by row, in a window of its own.

It may import `tools`, `files`, `dialogs`, `panes` and `common`.
Only `open_reviews` is loaded at start-up.
"""
