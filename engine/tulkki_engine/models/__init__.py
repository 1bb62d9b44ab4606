"""The architectures, and the decoder that runs them over a batch."""
