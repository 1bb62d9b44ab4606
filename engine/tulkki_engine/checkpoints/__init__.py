"""Reading a model folder: its settings and its weights."""
