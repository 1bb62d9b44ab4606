"""The seam between the models and the arithmetic: exact NumPy, or the int8 kernel."""
