"""Glossaries and memories in the files that other programs read and write."""
