"""The rows of the documents that are being translated.

It may import `picker` and `common`.
"""
