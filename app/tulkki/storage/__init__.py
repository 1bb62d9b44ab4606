"""Where files are kept, and how small ones are written. It imports only `errors`."""
