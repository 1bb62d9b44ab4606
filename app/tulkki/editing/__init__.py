"""The user's changes to a translation, as a model without Qt."""
