"""The command line: it parses, calls the session, and prints."""
