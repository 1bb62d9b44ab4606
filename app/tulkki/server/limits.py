"""What one request may ask, and how much may wait. Each lies above real use."""

MAX_CHARACTERS = 200_000
MAX_TEXTS = 2_000
MAX_ALTERNATIVES = 10
MAX_TEXT_BODY_BYTES = 3 * 10**6  # a character may take twelve bytes in a form or in JSON
MAX_FILE_BYTES = 100 * 10**6
MAX_FILE_BODY_BYTES = MAX_FILE_BYTES + 10**5
MAX_REQUESTS = 32
"""That translate at one time."""
MAX_WAITING_FILES = 16
MAX_HELD_BYTES = 500 * 10**6
"""Of files that wait to be translated or fetched."""
KEPT_SECONDS = 30 * 60
"""How long a translated file waits to be fetched."""
