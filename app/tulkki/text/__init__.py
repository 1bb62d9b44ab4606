"""The layer between a person's text and a model: what goes in comes out, or is flagged."""
