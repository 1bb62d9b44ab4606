"""The tray, the clipboard's watcher, the one running instance, and each desktop's shortcuts.

It may import `panes` and `common`.
"""
