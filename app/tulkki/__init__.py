"""The Tulkki application. Its modules are internal; `tulkki_engine` is the public API."""
