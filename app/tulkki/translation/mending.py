"""Mending a near match: the remembered wording stays, and what differs is translated."""

from dataclasses import replace

from tulkki.languages import quotes
from tulkki.models.loaded import LoadedLeg
from tulkki.text.document import Range
from tulkki.text.projection import word_ranges
from tulkki.translation.alignment import links_along
from tulkki.translation.checks import Flag
from tulkki.translation.events import Translation
from tulkki.translation.leg import translate_leg
from tulkki.translation.match_guide import MatchGuide, Steering
from tulkki.translation.mending_choice import best_mending, scores_of
from tulkki.translation.plan import Plan
from tulkki.translation.prepare import Source, fitted
from tulkki.user.similarity import differences
from tulkki_engine import CancelToken, InputError, Options

_STEERINGS = (Steering(3.0, 0.0, 0), Steering(1.5, -0.5, 2))
_CHANGED_SHARE, _LEAST_SHARE = 0.4, 0.15  # of a word's attention
_BEAM, _PER_SEARCH = 3, 2
_FAILURES = {Flag.EMPTY, Flag.LOOP, Flag.LENGTH, Flag.UNREADABLE}


def mend(
    source: Source, old: str, remembered: str, leg: LoadedLeg, plan: Plan, cancel: CancelToken
) -> str | None:
    """`remembered` translates `old`. None if a sentence is too long, or the model loses its way."""
    parts = [part for text in (old, source.text) for part in fitted(text, source.keep, leg)]
    if len(parts) > 2:
        return None
    before, after = (part.masked(0) for part in parts)
    written = before.after(spelled := _spelled(remembered, leg))[0]
    try:
        (scored,) = scores_of(before, [spelled], leg, cancel)
        spans = leg.translator.align(before.text, written, target=leg.token).target_spans
        changed = _changed_words(before.text, after.text, written, leg)
        is_kept = [not any(a < end and start < b for a, b in changed) for start, end in spans]
        is_kept = [*is_kept[: len(scored.ids) - 1], True]
        texts = []
        for steering in _STEERINGS:
            texts += _searched(source, MatchGuide(scored, is_kept, steering), leg, plan, cancel)
        if not (texts := list(dict.fromkeys(texts))):
            return None
        best = best_mending(texts, spelled, before, after, leg, cancel)
    except InputError:
        return None
    return _respelled(best, _spellings(remembered, leg)).strip() or None


def _searched(
    source: Source, guide: MatchGuide, leg: LoadedLeg, plan: Plan, cancel: CancelToken
) -> list[str]:
    options = Options(
        beam_size=_BEAM, num_hypotheses=_BEAM, logits_processors=(guide,), shortlist="off"
    )
    *_, result = translate_leg([source], leg, replace(plan, options=options), cancel, False)
    assert isinstance(result, Translation)
    if _FAILURES & set(result.flags):
        return []
    return [each.text for each in result.hypotheses if each.reason == "end"][:_PER_SEARCH]


def _changed_words(old: str, new: str, translation: str, leg: LoadedLeg) -> list[Range]:
    """The words of the translation that come from what `new` has otherwise than `old`."""
    links, words = links_along((old, translation), [leg]), word_ranges(translation)
    sources = {old[start:end] for start, end in word_ranges(old)}
    changed = []
    for (start, end), _ in differences(old, new):
        gone = {old[start:end][a:b] for a, b in word_ranges(old[start:end])}
        shares = [float(links[a:b, start:end].sum(axis=1).mean()) for a, b in words]
        for number, (a, b) in enumerate(words):
            word = translation[a:b]
            if word in sources and word not in gone and not word.islower():
                continue  # a name or a number that both have
            is_copied = word in gone and not word.islower() and word not in new
            is_best = bool(gone) and shares[number] == max(shares) >= _LEAST_SHARE
            if is_copied or is_best or shares[number] >= _CHANGED_SHARE:
                changed.append((a, b))
        if not gone and old[start:end].strip():
            place = translation.rfind(old[start:end]) if end == len(old) else -1
            changed += [(place, place + end - start)] if place >= 0 else []
    return changed


def _spelled(text: str, leg: LoadedLeg) -> str:
    """As the model can write it."""
    text = text.translate(quotes.STRAIGHTENED) if leg.translator.unknown_characters(text) else text
    return text.translate(dict.fromkeys(map(ord, leg.translator.unknown_characters(text))))


def _spellings(text: str, leg: LoadedLeg) -> dict[str, str]:
    """The user's words that the model writes otherwise, by its way of writing them."""
    words = text.split()
    return {_spelled(w, leg): w for w in words if _spelled(w, leg) not in ("", *words)}


def _respelled(text: str, spellings: dict[str, str]) -> str:
    return " ".join(spellings.get(word, word) for word in text.split(" "))
