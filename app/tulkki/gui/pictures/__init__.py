"""Reading a pasted, dropped or captured picture into the source pane.

It may import `panes`, `picker` and `common`.
"""
