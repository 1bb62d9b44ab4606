"""The glossary, the memory, preferences, About and faults.

It may import `common`.
"""
