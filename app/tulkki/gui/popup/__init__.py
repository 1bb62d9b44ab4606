"""The small window that translates what is selected in another program.

It may import `desktop`, `panes` and `common`.
"""
