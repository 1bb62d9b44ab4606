"""Which recogniser reads a language's script in pictures."""

from pathlib import Path
from typing import NamedTuple

from tulkki import languages
from tulkki.messages import tr, tr_later, translated
from tulkki_engine import InputError

ADDRESS = "https://www.modelscope.cn/models/RapidAI/RapidOCR/resolve/v3.10.0/onnx/PP-OCRv5/rec"
_BUNDLED = {"Latn", "Hans", "Hant", "Hani", "Jpan"}
_LACKING_LETTERS = {"vi"}  # Latin, with accents that the recogniser does not have


class Recogniser(NamedTuple):
    """PaddleOCR's recogniser for a script, as RapidOCR publishes it under Apache 2.0."""

    script: str
    prefix: str
    sha256: str

    @property
    def id(self) -> str:
        """It is installed by this name, like a model."""
        return f"ocr/{self.script.lower()}"

    @property
    def title(self) -> str:
        return tr("{script} in pictures", script=translated(self.script))

    @property
    def file_name(self) -> str:
        return f"{self.prefix}_PP-OCRv5_rec_mobile.onnx"


RECOGNISERS = {
    "Cyrl": Recogniser(
        tr_later("Cyrillic"),
        "cyrillic",
        "90f761b4bfcce0c8c561c0cb5c887b0971d3ec01c32164bdf7374a35b0982711",
    ),
    "Deva": Recogniser(
        tr_later("Devanagari"),
        "devanagari",
        "d6f0a906580e3fa6b324a318718f1f31f268b6ea8ef985f91c2012a37f52c91e",
    ),
    "Grek": Recogniser(
        tr_later("Greek"), "el", "b4368bccd557123c702b7549fee6cd1e94b581337d1c9b65310f109131542b7f"
    ),
    "Kore": Recogniser(
        tr_later("Korean"),
        "korean",
        "cd6e2ea50f6943ca7271eb8c56a877a5a90720b7047fe9c41a2e541a25773c9b",
    ),
    "Taml": Recogniser(
        tr_later("Tamil"), "ta", "a42448808b7dea87597336f12438935f40353f1949e8360acd9e06b4da21bfe1"
    ),
    "Telu": Recogniser(
        tr_later("Telugu"), "te", "a3690451b50028a09a3316a1274f7c05728151ea3f8fd392696397a7fefcbd92"
    ),
    "Thai": Recogniser(
        tr_later("Thai"), "th", "de541dd83161c241ff426f7ecfd602a0ba77d686cf3ab9a6c255ea82fd08006e"
    ),
}
"""By the script's ISO 15924 code."""


class MissingRecogniser(InputError):
    """A script can be read once its recogniser has been downloaded."""

    def __init__(self, recogniser: Recogniser) -> None:
        command = f"tulkki models install {recogniser.id}"
        super().__init__(
            tr(
                "reading {script} needs a download; run '{command}'",
                script=translated(recogniser.script),
                command=command,
            )
        )
        self.recogniser = recogniser


def recogniser_named(name: str) -> Recogniser | None:
    return next((each for each in RECOGNISERS.values() if each.id == name.lower()), None)


def recogniser_for(language: str, folder: Path | None) -> Path | None:
    """None is the one that comes with RapidOCR, which is also tried on an unknown language."""
    script = languages.script_of(language) if language else "Latn"
    if script in _BUNDLED and language not in _LACKING_LETTERS:
        return None
    if script not in RECOGNISERS:
        raise InputError(
            tr("{language} writing can't be read from a picture", language=languages.name(language))
        )
    recogniser = RECOGNISERS[script]
    if folder is None or not (folder / recogniser.file_name).is_file():
        raise MissingRecogniser(recogniser)
    return folder / recogniser.file_name
