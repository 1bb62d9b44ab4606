"""Everything the engine raises on purpose. Each message is one line fit to show a user."""


class TulkkiError(Exception):
    """The base of every error that has a plain cause."""


class ModelError(TulkkiError):
    """A model's files are missing, damaged or of an unsupported kind."""


class InputError(TulkkiError, ValueError):
    """Text or arrays that cannot be processed as given."""


class OptionError(TulkkiError, ValueError):
    """An invalid option, or an invalid combination of options."""

    def __init__(self, option: str, problem: str) -> None:
        super().__init__(option, problem)
        self.option = option
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.option} {self.problem}"


class Cancelled(TulkkiError):
    """The job's cancellation token was set."""
