"""Documents, paragraphs, sentences and the text that must stay as it is. It runs no model."""
