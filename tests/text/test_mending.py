from tulkki import Session
from tulkki.session.request import TranslationRequest
from tulkki.user.glossary import GlossaryEntry
from tulkki_engine import CancelToken

CAR, OWN = "I bought a new car.", "Ich habe mir ein neues Auto zugelegt."


def mended(old, remembered, new, pair=("en", "de"), **more):
    with Session() as session:
        plan, cancel = session.plan(TranslationRequest(*pair, **more), str), CancelToken()
        return session.reviser(new, plan, cancel).mended(old, remembered, cancel)


def test_the_wording_stays_and_the_change_is_translated(add_model):
    add_model("en-de")
    for old, remembered, new, expected in (
        (
            "I sold my old car.",
            "Ich habe mein altes Auto verscherbelt.",
            "I sold my old table.",
            "Ich habe meinen alten Tisch verscherbelt.",
        ),
        (CAR, OWN, "I bought a car.", "Ich habe mir ein Auto zugelegt."),
        (
            "Tom is at home today.",
            "Tom ist heute daheim.",
            "Tom is not at home today.",
            "Tom ist heute nicht daheim.",
        ),
        ("It costs 20 euros.", "Das macht 20 Euro.", "It costs 35 euros.", "Das macht 35 Euro."),
        (
            "Write to a@b.org today.",
            "Melde dich heute bei a@b.org.",
            "Write to c@d.org today.",
            "Melde dich heute bei c@d.org.",
        ),
        (
            "Tom said “no” to me.",
            "Tom meinte „nö“ zu mir.",
            "Mary said “no” to me.",
            "Maria meinte „nö“ zu mir.",
        ),
        ('He said "no".', "Er meinte »nein«.", 'She said "no".', "Sie meinte »nein«."),
        (CAR, OWN[:-1] + "\xa0😀.", "I bought a car.", "Ich habe mir ein Auto zugelegt\xa0😀."),
        (
            'He said "no".',
            "Er meinte »nein«\xa0😀.",
            'He said "yes".',
            None,
        ),  # the model keeps nein
        ("Open {0} today.", "Mach heute {0} auf.", "Open {1} today.", "Mach heute {1} auf."),
        (
            "Pay 10 by 5 May.",
            "Bis 5.\xa0Mai: 10 fällig.",
            "Pay 5 by 10 May.",
            "Bis 10.\xa0Mai: 5 fällig.",
        ),
    ):
        assert mended(old, remembered, new) == expected


def test_the_glossary_applies_and_a_long_sentence_is_refused(add_model):
    add_model("en-de")
    terms = (GlossaryEntry("house", ("Gebäude",)),)
    assert mended(CAR, OWN, "I bought a new house.", glossary=terms) == OWN.replace(
        "Auto", "Gebäude"
    )
    assert mended(CAR, "😀", CAR + "!") != ""
    assert mended("word " * 400, "Wort", "word " * 401) is None


def test_a_match_is_mended_through_english(add_model):
    add_model("de-en")
    add_model("en-mul")
    old, new = "Ich habe ein Auto.", "Ich habe ein Haus."
    assert mended(old, "Je possède une voiture.", new, ("de", "fr")) == "Je possède une maison."
