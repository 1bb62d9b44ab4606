"""The door for other programs: LibreTranslate's and DeepL's calls, on this computer alone.

`cli` and `gui` start it through `service.Service`. Nothing here is imported until then.
"""
