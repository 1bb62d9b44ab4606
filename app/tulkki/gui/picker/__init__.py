"""Choosing, downloading and removing models.

It may import `common`.
"""
