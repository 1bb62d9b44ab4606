"""The application's own errors. Each message is one line fit to show a user."""

from tulkki.messages import tr
from tulkki_engine import InputError, TulkkiError


class UsageError(TulkkiError):
    """The request itself is wrong or incomplete."""


class TargetNeeded(UsageError):
    """The request does not say which language to translate into."""


class StoreError(TulkkiError):
    """Stored data can't be read or written."""


class DownloadError(TulkkiError):
    """A model could not be fetched."""


class Refused(DownloadError):
    """The hub answers, but won't give this model. Another one may work."""


class AlreadyInTarget(InputError):
    """The detected language is the one to translate into."""


class PasswordNeeded(InputError):
    """The document is locked, and no password was given, or a wrong one."""


class ReadOnlyFolder(InputError):
    """The translation can't be saved beside the original."""


def describe(error: BaseException) -> str:
    """One line for the errors that a user's machine or files can cause."""
    if isinstance(error, MemoryError):
        return tr("there is not enough memory; close other programs or choose a smaller model")
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return " ".join(str(error).split())


EXPECTED = (TulkkiError, OSError, MemoryError)
