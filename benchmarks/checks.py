"""How many human translations the checks flag, and how many they catch after seeded damage.

The damage knows nothing of the checks: it has its own words, and falls wherever its pattern fits.
"""

import random
import re
import time
from collections import Counter
from functools import partial

from benchmarks import material
from tulkki.languages.detection import detect, load_detector, other_language
from tulkki.text.protection import prose_of
from tulkki.translation.checks import problems

SETS = {"tatoeba.en-de": "de", "tatoeba.en-fr": "fr", "newstest2014.en-de": "de"}
NUMBER = r"\d+(?:[.,]\d+| \d{3}\b)*"
SPELLED = {
    "en": "two three four five six seven eight nine ten eleven twelve twenty thirty fifty",
    "de": "zwei drei vier fünf sechs sieben acht neun zehn elf zwölf zwanzig dreißig fünfzig",
    "fr": "deux trois quatre cinq six sept huit neuf dix onze douze vingt trente cinquante",
}
SCALES = {"en": "million billion", "de": "Millionen Milliarden", "fr": "millions milliards"}
MONEY = {"en": "dollars euros pounds", "de": "Dollar Euro Pfund", "fr": "dollars euros livres"}
UNITS = {
    "en": "metres kilometres miles feet litres tonnes percent "
    "minutes hours days weeks months years",
    "de": "Meter Kilometer Meilen Fuß Liter Tonnen Prozent "
    "Minuten Stunden Tage Wochen Monate Jahre",
    "fr": "mètres kilomètres miles pieds litres tonnes minutes heures jours semaines mois ans",
}


def at_one(pattern, change, text, language, chance):
    """Changes one match of the pattern, if there is any."""
    if not (matches := list(re.finditer(pattern, text))):
        return None
    match = chance.choice(matches)
    return text[: match.start()] + change(match[0], language, chance) + text[match.end() :]


def another(lists, before, text, language, chance):
    words = lists[language].split()
    pattern = rf"{before}\b(?:{'|'.join(words)})\b"
    return at_one(
        pattern, lambda old, *_: chance.choice([w for w in words if w != old]), text, "", chance
    )


def other_digit(old, _, chance):
    return chance.choice([each for each in "0123456789" if each != old])


def other_sign(old, _, chance):
    return chance.choice([each for each in "$€£" if each != old])


def other_word(old, language, chance):
    values = [*range(2, 13), 20, 30, 50]
    words = zip(values, SPELLED[language].split(), strict=True)
    return chance.choice([word for value, word in words if str(value) != old])


def cut_off(text, _, chance):
    words = text.split()
    return " ".join(words[: max(1, round(len(words) * chance.uniform(0.1, 0.5)))])


def looping(text, _, chance):
    words = text.split()
    start, length = chance.randrange(len(words)), chance.randint(1, 4)
    phrase = words[start : start + length]
    return " ".join(words[:start] + phrase * chance.randint(3, 8) + words[start + length :])


def invented(text, _, chance):
    words = text.split()
    words.insert(chance.randint(0, len(words)), str(chance.randint(2, 10 ** chance.randint(1, 4))))
    return " ".join(words)


DAMAGE = {
    "A digit changed": partial(at_one, r"\d", other_digit),
    "A digit dropped": partial(at_one, r"(?<=\d)\d|\d(?=\d)", lambda *_: ""),
    "A zero added": partial(at_one, r"(?<![\d.,:])\d+", lambda old, *_: old + "0"),  # 1.50 is 1.5
    "Two digits swapped": partial(at_one, r"(\d)(?!\1)\d", lambda old, *_: old[::-1]),
    "The decimal mark dropped": partial(at_one, r"(?<=\d)[.,](?=\d\d?\b)", lambda *_: ""),
    "A number dropped": partial(at_one, NUMBER, lambda *_: ""),
    "A number invented": invented,
    "A minus added": partial(at_one, rf"(?<!\S){NUMBER}", lambda old, *_: "-" + old),
    "Digits to a wrong word": partial(at_one, r"(?<!\S)\d\d?(?!\S)", other_word),
    "A number word changed": partial(another, SPELLED, ""),
    "A scale word changed": partial(another, SCALES, ""),
    "A currency word changed": partial(another, MONEY, ""),
    "A currency sign changed": partial(at_one, "[$€£]", other_sign),
    "A unit after digits changed": partial(another, UNITS, r"(?<=\d )"),
    "A phrase looping": looping,
    "Cut to 10-50% of its words": cut_off,
}


def directions(data):
    for name, code in SETS.items():
        pairs = material.sentence_pairs(data, name)
        yield f"{name}, from English", "en", code, pairs
        yield f"{name}, to English", code, "en", [pair[::-1] for pair in pairs]


def false_alarms(data) -> None:
    rows = []
    for name, source, target, pairs in directions(data):
        problems(*pairs[0], source, target)  # loads the tables
        started = time.process_time()
        found = [problems(*pair, source, target) for pair in pairs]
        each = (time.process_time() - started) / len(pairs)
        kinds = Counter(flag for flags in found for flag in flags).most_common()
        why = ", ".join(f"{kind} {count}" for kind, count in kinds)
        rows.append(
            [name, f"{sum(map(bool, found)) / len(found):.1%}", why, f"{each * 1000:.1f} ms"]
        )
    material.print_table(["Human translations", "Flagged", "Why", "Time for one"], rows)


def catch_rate(data, seed: int) -> None:
    """A translation that is flagged even without damage is left out."""
    chance, tried, caught = random.Random(seed), Counter(), Counter()
    third = {
        code: [pair[1] for pair in material.sentence_pairs(data, f"tatoeba.en-{other}")]
        for code, other in (("de", "fr"), ("fr", "de"))
    }
    for _, source, target, pairs in directions(data):
        for original, text in pairs:
            if problems(original, text, source, target):
                continue
            damaged = {kind: damage(text, target, chance) for kind, damage in DAMAGE.items()}
            damaged["Left untranslated"] = original
            if len(text) < 80:  # the sentences at hand are short, and would be flagged for that
                sentences = chance.sample(third[source if target == "en" else target], 20)
                damaged["In a third language"] = min(
                    sentences, key=lambda s: abs(len(s) - len(text))
                )
            for kind, wrong in damaged.items():
                if wrong not in (None, text):
                    tried[kind] += 1
                    caught[kind] += bool(problems(original, wrong, source, target))
    kinds = [*DAMAGE, "Left untranslated", "In a third language"]
    rows = [[kind, f"{tried[kind]:,}", f"{caught[kind] / tried[kind]:.1%}"] for kind in kinds]
    rows.append(["All", f"{tried.total():,}", f"{caught.total() / tried.total():.1%}"])
    mean = sum(caught[kind] / tried[kind] for kind in kinds) / len(kinds)
    material.print_table(
        ["Damage", "Cases", "Caught"], [*rows, ["Mean of kinds", "", f"{mean:.1%}"]]
    )


def detection(data) -> None:
    rows = []
    for name, source, target, pairs in directions(data):
        texts = [pair[0] for pair in pairs]
        counts = (
            sum(detect(prose_of(text)) == source for text in texts),
            sum(other_language(prose_of(text), source) is not None for text in texts),
            sum(other_language(prose_of(text), target) == source for text in texts),
        )
        rows.append([f"{name}, {source}", *(f"{each / len(texts):.1%}" for each in counts)])
    header = ["Single sentences", "Detected", "Warned of wrongly", "Named if given as the other"]
    material.print_table(header, rows)


if __name__ == "__main__":
    parser = material.arguments(__doc__)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    started = time.process_time()
    load_detector()
    print(f"The detector loads in {(time.process_time() - started) * 1000:.0f} ms\n")
    false_alarms(given.data)
    detection(given.data)
    catch_rate(given.data, given.seed)
