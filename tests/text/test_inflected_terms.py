import random

import pytest
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from tests.support.pipeline import Watched, glossary_of, run
from tulkki.languages.inflection import phrase_of
from tulkki.languages.lemmas import lemma_list
from tulkki.translation.checks import Flag
from tulkki.user.glossary import Glossary, GlossaryEntry


def found(glossary, text):
    return [text[each.term.start : each.term.end] for each in glossary.find(text)]


@pytest.mark.parametrize("language", ["en", "id"])
def test_the_word_lists_read_as_simplemma_reads_them(language):
    theirs, ours = dict(DefaultDictionaryFactory().get_dictionary(language)), lemma_list(language)
    forms = {}
    for word, lemma in theirs.items():
        forms.setdefault(lemma, set()).add(word)
    ends = [min(theirs), max(theirs), max(theirs, key=len)]
    for word in ends + random.Random(0).sample(list(theirs), 60):
        assert ours.lemma(word) == theirs[word]
        assert ours.lemma(word + "\x01") is None
        assert set(ours.forms(theirs[word])) == forms[theirs[word]]


FOUND = {
    "en>de": [
        ("car,Wagen", "Cars, care, cared, scars and a car's cars.", ["Cars", "car", "cars"]),
        ("child,Kind", "Two children.", ["children"]),
        ("new,neu", "The news is new.", ["new"]),
        ("train,Zug", "She trained for trains.", ["trains"]),
        ("save,speichern", "It saves what was saved.", ["saves", "saved"]),
        ("receive,erhalten", "It was received.", ["received"]),
        ("change,ändern", "It changed.", ["changed"]),
        ("open,offen", "She opened it.", []),
        ("window,Fenster", "I use Windows to open windows.", ["windows"]),
        ("window,Fenster", "Doors and Windows", ["Windows"]),
        ("aid,Hilfe", "AIDS is a disease.", []),
        ("Apple,Äppel", "I like apples.", []),
        ("Party,Partei", "Parties pay, as both Parties and no parties say.", ["Parties"] * 2),
        ("can,Dose", "I can see two cans, and users can open the can.", ["cans", "can"]),
        ("can,Dose", "You can't, and they CAN’T.", []),
        ("can,können", "I can see.", ["can"]),
        ("book,Buch", "If we book it, we give you books.", ["books"]),
        ("trial,Studie", "A phase I trial.", ["trial"]),
        ("still,noch", "We still pay.", ["still"]),
        ("house,Gebäude", "An in-house lawyer and a house-rule.", ["house"]),
        ("hotfix,Korrektur", "Two hotfixes.", ["hotfixes"]),
        ("subentity,Teil", "Two subentities.", ["subentities"]),
        ("MP3,Lied", "Two MP3s.", ["MP3s"]),
        ("son-in-law,Eidam", "Two sons-in-law.", ["sons-in-law"]),
        ("API,Schnittstelle", "Two APIs.", ["APIs"]),
        ("webhook,Haken", "Two webhooks.", ["webhooks"]),
        ("cars,Wagen", "One car, two cars.", ["cars"]),
        ("car,do not translate", "One car, two cars.", ["car"]),
        ("car park,Parkplatz", "Cars park in car parks; the car parked.", ["car parks"]),
        ("point of view,Sicht", "Two points of view.", ["points of view"]),
    ],
    "de>en": [
        ("Haus,home", "In Häusern und Krankenhäusern hausen sie.", ["Häusern"]),
        ("Haus,home", "IN DEN HÄUSERN", ["HÄUSERN"]),
        ("Wagen,car", "Wagte er es, trotz des Wagens?", ["Wagens"]),
        ("essen,dine", "Er isst während des Essens.", ["isst"]),
        ("Kundentestvertrag,deal", "Mit Kundentestverträgen.", ["Kundentestverträgen"]),
        ("speichern,save", "der Speicher", []),
        ("Angestellter,clerk", "Mit dem Angestellten.", ["Angestellten"]),
        ("rotes Haus,barn", "Vor roten Häusern.", ["roten Häusern"]),
        ("Rotes Kreuz,ICRC", "Des Roten Kreuzes, des roten Kreuzes.", ["Roten Kreuzes"]),
        ("Vereinigte Staaten,USA", "In den Vereinigten Staaten.", ["Vereinigten Staaten"]),
    ],
    "fr>en": [("pomme de terre,spud", "Des pommes de terre.", ["pommes de terre"])],
    "ru>en": [
        ("ребёнок,kid", "У ребёнка и ребенка.", ["ребёнка", "ребенка"]),
        ("учётная запись,account", "Для учетной записи.", ["учетной записи"]),
        ("сок,juice", "Апельсиновый сок.", ["сок"]),
        ("Поставщик,vendor", "Счёт Поставщика.", ["Поставщика"]),
    ],
    "pt-BR>en": [("casa,home", "Duas casas.", ["casas"])],
    "af>en": [("huis,home", "Een huis, twee huise.", ["huis"])],
}


@pytest.mark.parametrize(
    ("pair", "row", "text", "expected"), [(pair, *c) for pair, own in FOUND.items() for c in own]
)
def test_a_term_is_found_in_its_own_forms_only(pair, row, text, expected):
    glossary = glossary_of(dict([row.split(",")]), tuple(pair.split(">")))
    assert found(glossary, text) == expected
    assert glossary.occurs_in(text) == bool(expected)


def test_an_entry_for_the_very_form_wins():
    glossary = glossary_of({"good": "gut", "goods": "Waren"})
    assert [each.term.forms for each in glossary.find("good goods")] == [("gut",), ("Waren",)]


@pytest.mark.parametrize(
    ("term", "language", "expected"),
    [
        ("Haus", "de", "Haus Hause Hauses Häuser Häusern"),
        ("Häuser", "de", "Häuser Häusern"),
        (
            "Kundentestbank",
            "de",
            "Kundentestbank Kundentestbanken Kundentestbänke Kundentestbänken",
        ),
        ("Angestellter", "de", "Angestellte Angestelltem Angestellten Angestellter"),
        ("Facture", "fr", "Facture Factures"),
        ("дом", "ru", "дом дома домам домами домах доме домов домом дому"),
        ("E-Auto", "de", "E-Auto E-Autos"),
        ("pomme de terre", "fr", "pomme pommes, de, terre"),
        ("rental car", "en", "rental, car cars"),
        ("huis", "af", "huis"),
    ],
)
def test_the_forms_that_a_translation_may_take(term, language, expected):
    assert ", ".join(" ".join(sorted(word)) for word in phrase_of(term, language)) == expected


@pytest.mark.parametrize(
    ("text", "terms", "expected"),
    [
        ("The door of the car is red.", {"car": "Wagen"}, "des Wagens"),
        ("I like these houses.", {"house": "Gebäude"}, "diese Gebäude"),
        ("We play with the dogs.", {"dog": "Köter"}, "mit den Kötern"),
        ("I bought two cars.", {"car": "Fahrzeug | Vehikel"}, "zwei Fahrzeuge"),
        ("I am sitting in the car.", {"car": "roter Wagen"}, "im roten Wagen"),
        ("WE PLAY WITH THE DOGS.", {"dog": "Köter"}, "MIT DEN KÖTERN"),
    ],
)
def test_the_search_takes_the_form_that_fits(text, terms, expected):
    outcome = run(text, terms=terms)
    assert expected in outcome.text and not outcome.flags


def test_only_a_real_form_passes_the_check():
    for word, flags in (("Wagens", set()), ("Wagenrads", {Flag.GLOSSARY})):
        model = Watched(answer=lambda _, word=word: f"Die Tür des {word} ist rot.")
        assert run("The door of the car is red.", model, terms={"car": "Wagen"}).flags == flags


def test_both_ends_of_a_pivot_inflect():
    models, path = (Watched("de-en"), Watched("en-mul")), ("de", "en", "fr")
    outcome = run("Ich habe zwei Hunde.", *models, path=path, terms={"Hund": "chiot"})
    assert "deux chiots" in outcome.text and not outcome.flags


def test_an_exact_term_inflects_on_neither_side():
    free, exact = (
        Glossary([GlossaryEntry("car", ("Wagen",), e)], ("en", "de")) for e in (False, True)
    )
    assert found(exact, "A car, two cars.") == ["car"]
    assert not exact.find("A car.")[0].term.inflections
    assert free.digest != exact.digest
