"""Choosing between OPUS-MT and Firefox's models: the banner, the cards and the preference."""

import pytest

from tests.support.firefox import publish
from tulkki.session import Session

FIREFOX, OPUS = "Mozilla/firefox-", "Helsinki-NLP/opus-mt-"
STATION, BAHNHOF = "Where is the station?", "Wo ist der Bahnhof?"


@pytest.fixture(autouse=True)
def mirror(hub, monkeypatch):
    for pair in ("en-de", "de-en", "en-fr"):
        publish(hub, monkeypatch, FIREFOX + pair)


def in_use(user):
    return [leg.models[0].id for leg in user.window.selection.route]


def buttons(dialog):
    return {card.choice.name: card.button.text() for card in dialog.cards.cards}


def press(user, dialog, name):
    user.click(next(card.button for card in dialog.cards.cards if card.choice.name == name))


def test_the_banner_offers_the_smaller_model_beside_the_default(start):
    user = start()
    user.paste(STATION)
    banner = user.banner("needs a model")
    assert banner.button.text() == "Download (about 300 MB)"
    assert banner.other_button.text() == "Firefox model (about 40 MB)"
    user.click(banner.other_button)
    assert (user.translation(), in_use(user)) == (BAHNHOF, [FIREFOX + "en-de"])


def test_the_download_that_failed_is_the_one_tried_again(start, hub):
    hub.head_faults = [400]
    user = start()
    user.click(user.window.banner.other_button)
    banner = user.banner("The download stopped")
    assert banner.other_button.text() == "OPUS-MT model (about 300 MB)"
    user.click(banner.button)
    user.wait(lambda: in_use(user) == [FIREFOX + "en-de"])


def test_the_preference_makes_it_the_rule_and_is_kept(start):
    user = start()
    dialog = user.window.open_preferences()
    dialog.firefox.click()
    user.leave(dialog)
    assert user.banner("needs a model").button.text() == "Download (about 40 MB)"
    user.wait(lambda: Session().settings.prefers_firefox)


def test_cards_describe_download_and_switch_models(user):
    dialog = user.window.open_models()
    assert not dialog.table.isVisible()
    assert buttons(dialog) == {
        "OPUS-MT": "Download",
        "Firefox": "Download",
        "OPUS-MT Tiny": "Download",
        "en-de": "In use",
    }
    firefox = dialog.cards.cards[1]
    facts = {
        "Quality": "Very good",
        "Speed": "Fast",
        "Download size": "About 40 MB",
        "Licence": "MPL-2.0",
    }
    assert firefox.facts == facts and "Bergamot" in firefox.notes.text()
    press(user, dialog, "Firefox")
    user.wait(lambda: buttons(dialog)["Firefox"] == "Use")
    press(user, dialog, "Firefox")
    assert (buttons(dialog)["Firefox"], buttons(dialog)["en-de"]) == ("In use", "Use")
    assert in_use(user) == [FIREFOX + "en-de"]
    user.click(dialog.view_button)
    assert dialog.table.isVisible() and not dialog.cards.isVisible()


def test_two_firefox_models_can_be_chosen_over_a_direct_one(start, hub):
    hub.publish(OPUS + "de-fr", "de-en")
    user = start()
    user.window.selection.choose("de", "fr")
    user.click(user.banner("needs a model").button)
    user.wait(lambda: in_use(user))
    dialog = user.window.open_models()
    press(user, dialog, "Firefox")
    user.wait(lambda: buttons(dialog)["Firefox"] == "Use")
    assert in_use(user) == [OPUS + "de-fr"]
    press(user, dialog, "Firefox")
    assert in_use(user) == [FIREFOX + "de-en", FIREFOX + "en-fr"]
    press(user, dialog, "OPUS-MT")
    assert in_use(user) == [OPUS + "de-fr"]


def test_a_language_that_no_model_writes_is_not_offered_as_a_target(user):
    def listed(button, query):
        user.click(button)
        user.bot.keyClicks(button.search, query)
        button.popup.hide()
        return button.list.count()

    bar = user.window.bar
    assert (listed(bar.source, "acehnese"), listed(bar.target, "acehnese")) == (1, 0)
    assert listed(bar.target, "korean") == 1
    user.window.selection.choose_source("ace")
    assert not bar.swap_button.isEnabled()
