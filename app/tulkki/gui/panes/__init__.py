"""The two panes, and what keeps the translation in step with the text.

It may import `common`.
"""
