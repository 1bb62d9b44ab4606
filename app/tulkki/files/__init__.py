"""Translating a file into a file beside it."""
