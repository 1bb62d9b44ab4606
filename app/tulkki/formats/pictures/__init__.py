"""Screenshots, photos and scans: reading their text, and drawing a translation in its place."""
