"""The catalogue, language names and icons."""
