"""The main window, which puts the other folders together.

It may import all of them.
"""
