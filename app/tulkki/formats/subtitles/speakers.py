"""Telling a speaker's name from a word such as WARNING, when both stand before a colon."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import regex

from tulkki.formats.runs import Role
from tulkki.formats.subtitles.cues import Turn

_LEAD = regex.compile(
    r"(?P<dash>\s*(?:[-–—](?!\d)|>>)\s*)?"
    r"(?:\s*(?P<label>\p{Lu}[\p{Lu}\p{M}\d .'’#-]{1,24}):(?:\s+|$))?"
)
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_MOST_WORDS_IN_A_NAME = 2
_NOT_NAMES = regex.compile(
    r"""(warning|caution|danger|attention|alert|alarm|emergency|beware|notice|note|important|urgent
    |tip|hint|advice|remember|reminder|error|stop|wait|look|listen|help|news|breaking|update|live
    |question|answer|example|exercise|problem|solution|result|summary|conclusion|fact|myth|rule|goal
    |step|part|chapter|episode|lesson|level|day|today|tonight|tomorrow|next|previously|later|first
    |second|third|finally|subject|topic|title|source|location|date|time|status|message|sign|caption
    |disclaimer|correction|spoiler|wanted|missing|closed|ingredients|instruction|definition|mission
    |i|you|she|we|they|it|this|said|say|yes|no|sorry|please
    |achtung|warnung|vorsicht|gefahr|hinweis|wichtig|anmerkung|tipp|fehler|frage|antwort|beispiel
    |schritt|teil|kapitel|eilmeldung|merke|fazit|quelle
    |avertissement|remarque|astuce|conseil|erreur|réponse|exemple|étape|chapitre|alerte|rappel
    |advertencia|atención|aviso|peligro|cuidado|precaución|nota|importante|consejo|pregunta
    |respuesta|ejemplo|paso|capítulo|atenção|perigo|dica|attenzione|avvertenza|avviso|pericolo
    |waarschuwing|opgelet|gevaar|belangrijk|opmerking|varning|obs|viktigt|advarsel
    |varoitus|huomio|huom|vaara|tärkeää|vinkki|uwaga|ostrzeżenie|ważne|pozor|varování|upozornění
    |figyelem|dikkat|uyari|atenție|προσοχη|προειδοποιηση
    |внимание|осторожно|предупреждение|опасно|важно|примечание|совет|вопрос|ответ|увага)s?""",
    regex.VERBOSE | regex.IGNORECASE,
)


def set_speakers_apart(turns: Sequence[Turn]) -> bool:
    """Moves dashes and names out of the words. Returns whether there was any name."""
    leads = [(turn, lead) for turn in turns if turn.runs and (lead := _lead_of(turn))]
    uses = Counter(lead["label"] for _, lead in leads)
    words = {word for turn in turns for word in _WORD.findall(turn.text)}
    has_names = False
    for turn, lead in leads:
        is_name = bool(lead["label"]) and _is_name(lead["label"], uses[lead["label"]], words)
        has_names |= is_name
        first, length = turn.runs[0], lead.end() if is_name else len(lead["dash"] or "")
        turn.is_new_speaker = True
        if length:
            turn.lead.append(replace(first, text=first.text[:length]))
            rest = [replace(first, text=first.text[length:]), *turn.runs[1:]]
            turn.runs = [run for run in rest if run.text or run.role is not Role.TEXT]
    return has_names


def _lead_of(turn: Turn) -> regex.Match[str] | None:
    lead = _LEAD.match(turn.runs[0].text)
    return lead if lead and lead[0] else None


def _is_name(label: str, uses: int, words: set[str]) -> bool:
    """`words` are the file's own. A speaker comes back, or is spoken of with a capital."""
    own = _WORD.findall(label.lower())
    if "." in label:  # DR. DAY
        return True
    if len(own) > _MOST_WORDS_IN_A_NAME or any(map(_NOT_NAMES.fullmatch, own)):
        return False
    return uses > 1 or any(word not in words or word.title() in words for word in own)
