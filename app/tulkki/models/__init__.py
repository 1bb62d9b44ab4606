"""The catalogue, downloads, installed and loaded models, and routes between languages."""
