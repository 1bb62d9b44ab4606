"""A sentence's one way through a model: prepare, search, restore, check."""
