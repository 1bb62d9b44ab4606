"""What Tulkki keeps: the catalogue, installed models and settings."""
