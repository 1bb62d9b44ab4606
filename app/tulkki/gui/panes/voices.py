"""The system's own speech. The text goes to its standard input, and is never part of a command."""

import re
import shutil
import sys
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QProcess

from tulkki import languages

_LISTING_MS = 10_000
_WINDOWS_VOICES = (
    "Add-Type -AssemblyName System.Speech;"
    "$s = New-Object System.Speech.Synthesis.SpeechSynthesizer;"
    "$v = $s.GetInstalledVoices() | Where-Object Enabled | ForEach-Object VoiceInfo;"
)
_WINDOWS_SPEECH = (
    "$s.SelectVoice(($v | Where-Object { $_.Culture.Name -eq 'VOICE' })[0].Name);"
    "$s.Speak((New-Object IO.StreamReader([Console]::OpenStandardInput())).ReadToEnd())"
)
_POWERSHELL = ("-NoProfile", "-NonInteractive", "-Command")
_TAG = r"[a-z]{2,3}(?:[-_][A-Za-z0-9]+)*"


class SpeechProgram(NamedTuple):
    """A program that speaks."""

    program: str
    listing: tuple[str, ...]
    voice_line: str
    """Finds a voice's language `tag` in the listing, and its `name` if that is what selects it."""
    speaking: tuple[str, ...]
    """With VOICE for the name, or else the tag."""
    silencing: tuple[str, ...] = ()
    """If ending the program does not end the sound."""


_SYSTEMS = {
    "linux": (
        SpeechProgram(
            "espeak-ng",
            ("--voices",),
            rf"^ *\d+ +(?P<tag>{_TAG}) ",
            ("-b", "1", "-v", "VOICE", "--stdin"),
        ),
        SpeechProgram(
            "spd-say", ("-L",), rf"\s(?P<tag>{_TAG}) +\S+ *$", ("-l", "VOICE", "-w", "-e"), ("-S",)
        ),
    ),
    "darwin": (
        SpeechProgram(
            "say", ("-v", "?"), rf"^(?P<name>\w.*?) +(?P<tag>{_TAG}) +#", ("-v", "VOICE")
        ),
    ),
    "win32": (
        SpeechProgram(
            "powershell",
            (*_POWERSHELL, _WINDOWS_VOICES + "$v | ForEach-Object { $_.Culture.Name }"),
            rf"^(?P<tag>{_TAG})\s*$",
            (*_POWERSHELL, _WINDOWS_VOICES + _WINDOWS_SPEECH),
        ),
    ),
}
_OTHER_TAGS = {"cmn": "zh"}


class Voices(NamedTuple):
    """A speaking program, with its first voice for each language."""

    speech: SpeechProgram
    by_language: dict[str, str]

    def arguments(self, language: str) -> list[str] | None:
        voice = self.by_language.get(languages.base(language))
        return [each.replace("VOICE", voice) for each in self.speech.speaking] if voice else None


@cache
def find_voices() -> Voices | None:
    """It may take a second, so it is for a worker."""
    for speech in _SYSTEMS.get(sys.platform, ()):
        if program := shutil.which(speech.program):
            process = QProcess()
            process.start(program, speech.listing)
            process.waitForFinished(_LISTING_MS)
            listing = bytes(process.readAllStandardOutput().data()).decode(errors="replace")
            if voices := voices_in(listing, speech):
                return Voices(speech._replace(program=program), voices)
    return None


def voices_in(listing: str, speech: SpeechProgram) -> dict[str, str]:
    """A language's plainest tag wins: `fr-fr` before `fr-be`, `en-gb` before `en-gb-scotland`."""
    found = re.finditer(speech.voice_line, listing, re.MULTILINE)
    voices: dict[str, str] = {}
    for match in sorted(found, key=lambda each: _rarity(each["tag"])):
        code = re.split("[-_]", match["tag"])[0]
        language = languages.find(_OTHER_TAGS.get(code, code)) or code
        voices.setdefault(languages.base(language), match.groupdict().get("name") or match["tag"])
    return voices | ({"no": voices["nb"]} if "nb" in voices else {})


def _rarity(tag: str) -> tuple[int, int]:
    return len(set(re.split("[-_]", tag.lower()))), len(tag)


def as_spoken(text: str) -> bytes:
    """On one line, and without what a speaking program would take for a command."""
    lines = (" ".join(re.sub(r"[\x00-\x1f\[\]]", " ", line).split()) for line in text.splitlines())
    ended = (f"{line}." if line[-1].isalnum() else line for line in lines if line)
    return f" {' '.join(ended)}\n".encode(errors="replace")
