"""Mending a near match: the remembered wording stays, and what differs is translated."""

import re
from dataclasses import replace

from tulkki.models.loaded import LoadedLeg
from tulkki.text.document import Range
from tulkki.text.projection import word_ranges
from tulkki.translation.alignment import links_along
from tulkki.translation.checks import Flag
from tulkki.translation.events import Translation
from tulkki.translation.leg import translate_leg
from tulkki.translation.match_guide import MatchGuide, Steering
from tulkki.translation.mending_choice import best_mending, scores_of
from tulkki.translation.own_spelling import as_user_wrote, for_model
from tulkki.translation.plan import Plan
from tulkki.translation.prepare import Source, fitted
from tulkki.user.similarity import differences, words_in
from tulkki_engine import CancelToken, InputError, Options

_STEERINGS = (Steering(3.0, 0.0, 0), Steering(1.5, -0.5, 2))
_CHANGED_SHARE, _LEAST_SHARE = 0.4, 0.15  # of a word's attention
_BEAM, _PER_SEARCH = 3, 2
_FAILURES = {Flag.EMPTY, Flag.LOOP, Flag.LENGTH, Flag.UNREADABLE}


def mend(
    source: Source, old: str, remembered: str, leg: LoadedLeg, plan: Plan, cancel: CancelToken
) -> str | None:
    """`remembered` translates `old`. None if a sentence is too long, or the change is not made."""
    parts = [part for text in (old, source.text) for part in fitted(text, source.keep, leg)]
    if len(parts) > 2:
        return None
    before, after = (part.masked(0) for part in parts)
    written = before.after(spelled := for_model(remembered, before, leg))[0]
    try:
        (scored,) = scores_of(before, [spelled], leg, cancel)
        spans = leg.translator.align(before.text, written, target=leg.token).target_spans
        changed = _changed_words(before.text, after.text, written, leg)
        is_kept = [not any(a < end and start < b for a, b in changed) for start, end in spans]
        is_kept = [*is_kept[: len(scored.ids) - 1], True]
        texts = []
        for steering in _STEERINGS:
            texts += _searched(source, MatchGuide(scored, is_kept, steering), leg, plan, cancel)
        if renumbered := _renumbered(old, source.text, spelled):
            texts = [renumbered, *(each for each in texts if _only_agrees(each, renumbered))]
        if not (texts := list(dict.fromkeys(texts))):
            return None
        best = best_mending(texts, spelled, before, after, leg, cancel)
    except InputError:
        return None
    mended = as_user_wrote(best, remembered, before, leg)
    if words_in(mended) == words_in(remembered) and words_in(old) != words_in(source.text):
        return None  # it would pass the old sentence's translation off as the new one's
    return mended or None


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


def _renumbered(old: str, new: str, translation: str) -> str:
    """If only figures differ, and each stands once in the translation: that with the new ones."""
    swaps = {}
    for before, after in differences(old, new):
        was, now = old[slice(*before)], new[slice(*after)]
        pattern = re.compile(rf"(?<!\d)(?<!\d[.,:]){re.escape(was)}(?![.,:]?\d)")
        is_figure = was[:1].isdigit() and re.sub(r"\d+", "0", was) == re.sub(r"\d+", "0", now)
        places = list(pattern.finditer(translation))
        if not (is_figure and len(places) == len(pattern.findall(old)) == 1):
            return ""
        swaps[places[0].span()] = now
    for (start, end), now in sorted(swaps.items(), reverse=True):
        translation = translation[:start] + now + translation[end:]
    return translation if swaps else ""


def _only_agrees(text: str, renumbered: str) -> bool:
    """It differs at most in the form of a word that follows a figure: 2 дня, 5 дней."""
    ours, theirs = text.split(), renumbered.split()
    return len(ours) == len(theirs) and all(
        one == other or (before[-1:].isdigit() and one[:2] == other[:2])
        for before, one, other in zip(["", *theirs], ours, theirs, strict=False)
    )
