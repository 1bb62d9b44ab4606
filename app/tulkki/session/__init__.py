"""The one place where a translation is put together. Every door goes through it."""
