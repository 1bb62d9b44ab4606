"""What the user stores: settings, glossaries and the memory."""
