"""Everything that decides how a sentence is translated."""

from dataclasses import dataclass, field, fields, replace

from tulkki.models.loaded import Runtime, identity_of
from tulkki.models.routes import Leg, ends_of
from tulkki.user.glossary import Glossary
from tulkki.user.profiles import DEFAULT
from tulkki_engine import Options

BATCH_SIZE = 32


@dataclass(frozen=True)
class Plan:
    """A route, with the options and the user's words that apply on it."""

    route: tuple[Leg, ...]
    options: Options = field(default_factory=Options)
    keep: tuple[str, ...] = ()
    glossary: Glossary = field(default_factory=Glossary)
    uses_memory: bool = False
    runtime: Runtime = field(default_factory=Runtime)
    batch_size: int = BATCH_SIZE
    profile: str = DEFAULT
    """The key of the one whose memory applies, and whose terms are in `glossary`."""

    @property
    def pair(self) -> tuple[str, str]:
        return ends_of(self.route)

    def identity(self) -> tuple[object, ...]:
        """Of plain values, and equal for plans under which the models write alike."""
        legs = tuple((identity_of(leg, self.runtime), leg.source, leg.target) for leg in self.route)
        options = tuple(getattr(self.options, each.name) for each in fields(Options))
        return legs, options, self.keep, self.glossary.digest

    def on_the_way(self) -> "Plan":
        """For the step into English, where options about the final text would do harm."""
        search = (
            "beam_size",
            "finish",
            "patience",
            "length_penalty",
            "pruning",
            "raw",
            "allow_unk",
        )
        options = Options(**{name: getattr(self.options, name) for name in search})
        return replace(self, options=options)
