"""A sentence's one way through a model: `prepare`, `search`, `restore`, `check`.

`leg` runs those four, `route` runs a leg or two, and `pipeline` a document's sentences.
"""
