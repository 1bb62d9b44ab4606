"""Widgets, the theme, the worker thread and the context that every part of the window is given.

It imports no other folder of `gui`.
"""
