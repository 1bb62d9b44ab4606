"""The tray, the clipboard's watcher, and the one running instance.

It may import `panes` and `common`.
"""
