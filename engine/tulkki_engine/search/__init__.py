"""Beam search and scoring over any `Decoder`. Nothing here knows a model."""
