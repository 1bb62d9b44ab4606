"""What a door asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike, fspath
from pathlib import Path

from tulkki import languages
from tulkki.errors import TargetNeeded
from tulkki.formats.exchange.glossary_entry import entry_from
from tulkki.messages import tr
from tulkki.models.loaded import Runtime
from tulkki.models.routes import Leg
from tulkki.text.document import ReadOptions
from tulkki.translation.plan import BATCH_SIZE
from tulkki.user.glossary import GlossaryEntry
from tulkki.user.settings import DETECT
from tulkki_engine import CancelToken, Options

PathName = str | PathLike[str]
ModelNames = PathName | Sequence[PathName] | None
Terms = PathName | Mapping[str, str | Sequence[str]] | None


@dataclass(frozen=True)
class TranslationRequest:
    """Languages and overrides. What is None is detected, or taken from the stored settings."""

    source: str | None = None
    target: str | None = None
    models: tuple[str, ...] = ()
    """Ids or folders. Several are an ensemble."""
    route: tuple[Leg, ...] = ()
    """If the window has shown the user one already."""
    options: Options | None = None
    keep: tuple[str, ...] = ()
    """Besides the stored terms that are never translated."""
    glossary: Path | tuple[GlossaryEntry, ...] = ()
    """Besides the stored one, which it outranks."""
    uses_memory: bool | None = None
    unwrap: bool | None = None
    encoding: str | None = None
    plain_text: bool = False
    columns: tuple[str, ...] = ()
    runtime: Runtime = field(default_factory=Runtime)
    batch_size: int = BATCH_SIZE
    saved_as: str = ""
    recognisers: Path | None = None
    password: str = field(default="", repr=False)
    side_by_side: bool = False
    with_text: bool = False
    """A PDF's translation is also saved as text, beside it."""
    profile: str | None = None
    """The key of the one whose glossary and memory apply."""
    raw: bool = False
    """Lines go to the model as they are, and nothing that is stored applies."""

    def __post_init__(self) -> None:
        if not self.models and not self.target:
            raise TargetNeeded(tr("say which language to translate into"))

    def read_options(self, source: str, target: str, cancel: CancelToken) -> ReadOptions:
        unwrap = self.unwrap is not False
        return ReadOptions(
            source,
            target,
            unwrap,
            self.keep,
            cancel,
            self.encoding,
            self.plain_text,
            self.columns,
            self.saved_as,
            self.recognisers,
            self.password,
            self.side_by_side,
        )


def named_pair(source: str | None, target: str | None) -> tuple[str | None, str | None]:
    """The codes for languages as people write them."""
    source = None if source == DETECT else source
    return source and languages.require(source), target and languages.require(target)


def request_from(
    source: str | None,
    target: str | None,
    model: ModelNames,
    glossary: Terms,
    options: Options | None,
) -> TranslationRequest:
    """From the arguments of the Python interface."""
    models = [model] if isinstance(model, str | PathLike) else model or ()
    terms: Path | tuple[GlossaryEntry, ...] = ()
    if isinstance(glossary, Mapping):
        terms = tuple(
            entry_from(term, *([forms] if isinstance(forms, str) else forms))
            for term, forms in glossary.items()
        )
    elif glossary is not None:
        terms = Path(glossary)
    pair = named_pair(source, target)
    return TranslationRequest(
        *pair, tuple(fspath(each) for each in models), options=options, glossary=terms
    )
