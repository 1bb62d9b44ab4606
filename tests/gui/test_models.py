"""Getting and managing models in the window, against a hub on loopback."""

from tests.support.models import MODELS
from tulkki.models import installed
from tulkki.storage.home import find_home

OPUS = "Helsinki-NLP/opus-mt-"
STATION, BAHNHOF = "Where is the station?", "Wo ist der Bahnhof?"


def test_first_start_and_text_pasted_before_the_model_arrives(start, hub):
    hub.publish(OPUS + "en-de", "en-de")
    user = start()
    user.paste(STATION)
    banner = user.banner("English → German needs a model")
    assert (banner.button.text(), hub.requests) == ("Download (about 300 MB)", [])
    user.click(banner.button)
    assert user.translation() == BAHNHOF
    assert not banner.isVisible()


def test_after_a_refusal_the_next_model_is_one_click_away(start, hub):
    hub.statuses[OPUS + "en-de"] = 403
    hub.publish("Helsinki-NLP/opus-mt_tiny_eng-deu", "en-de")
    user = start()
    user.paste(STATION)
    user.click(user.window.banner.button)
    banner = user.banner("could not be downloaded")
    assert "refused" in banner.detail.text()
    assert "next choice is opus-mt_tiny_eng-deu" in banner.detail.text()
    user.click(banner.button)
    assert user.translation() == BAHNHOF


def test_a_download_can_fail_be_cancelled_and_be_resumed(start, hub):
    hub.publish(OPUS + "en-de", "en-de")
    hub.statuses[OPUS + "en-de"], hub.faults = 429, ["stall"]
    user = start()
    user.click(user.window.banner.button)
    banner = user.banner("The download stopped")
    assert "limiting downloads" in banner.detail.text()
    hub.statuses.clear()
    user.click(banner.button)
    user.wait(lambda: hub.stalled.is_set() and "of 16 MB" in banner.detail.text())
    assert banner.button.text() == "Cancel"
    user.click(banner.button)
    user.click(user.banner("needs a model").button)
    user.wait(lambda: user.window.selection.route)
    assert "Range" in hub.gets("pytorch_model.bin")[-1]


def test_both_models_of_a_pivot_are_offered_together(start, hub):
    hub.publish(OPUS + "ja-en", "de-en"), hub.publish(OPUS + "en-sw", "en-de")
    user = start()
    user.choose(user.window.bar.source, "japanese")
    user.choose(user.window.bar.target, "swahili")
    banner = user.banner("needs two models")
    assert "through English" in banner.detail.text()
    assert "600 MB" in banner.button.text()
    user.click(banner.button)
    user.wait(lambda: len(user.window.selection.route) == 2)


def test_a_damaged_model_is_offered_again(start, hub):
    hub.publish(OPUS + "en-de", "en-de")
    first = start()
    first.click(first.window.banner.button)
    first.wait(lambda: first.window.selection.route)
    first.window.close()
    (installed.folder_of(find_home(), OPUS + "en-de") / "pytorch_model.bin").write_bytes(b"")
    user = start()
    user.paste(STATION)
    user.click(user.banner("can't be used").button)
    assert user.translation() == BAHNHOF
    assert not user.window.banner.isVisible()


def test_the_picker_searches_and_filters(user):
    dialog = user.window.open_models()
    user.click(dialog.view_button)
    assert [row.id for row in dialog.rows[:2]] == ["local/en-de", OPUS + "en-de"]
    dialog.table.setCurrentItem(dialog.table.topLevelItem(1))
    cells = [dialog.table.currentItem().text(n) for n in range(2, 5)]
    assert cells == ["≈ 300 MB", "BLEU 47.3 on Tatoeba", "Recommended"]
    assert "University of Helsinki. Licence: CC-BY-4.0" in dialog.details.text()
    user.bot.keyClicks(dialog.search, "finnish tc-big-fi-en")
    assert [row.id for row in dialog.rows] == [OPUS + "tc-big-fi-en"]
    dialog.search.clear()
    dialog.shown.setCurrentText("Installed")
    assert [row.id for row in dialog.rows] == ["local/en-de"]
    user.choose(dialog.target_filter, "french")
    assert dialog.name.text() == "No model matches"


def test_downloading_in_the_picker_does_not_block_translating(user, hub):
    hub.publish(OPUS + "en-de", "en-de")
    hub.faults = ["stall"]
    dialog = user.window.open_models()
    user.click(dialog.view_button)
    dialog.table.setCurrentItem(dialog.table.topLevelItem(1))
    user.click(dialog.download_button)
    user.wait(hub.stalled.is_set)
    user.paste(STATION)
    assert user.translation() == BAHNHOF
    assert dialog.cancel_button.isVisible()
    hub.resume.set()
    user.wait(dialog.use_button.isVisible)
    user.click(dialog.use_button)
    assert user.window.selection.route[0].models[0].id == OPUS + "en-de"


def test_adding_and_removing_a_folder(start, tmp_path):
    user = start()
    dialog = user.window.open_models()
    dialog.add_folder(tmp_path)
    user.wait(lambda: "config.json is missing" in dialog.activity.text())
    dialog.add_folder(MODELS / "en-de")
    user.wait(dialog.remove_button.isVisible)
    assert "take 0 MB" not in dialog.disk.text()

    user.click(dialog.remove_button)
    user.answer("Remove")
    user.settle()
    assert "take 0 MB" in dialog.disk.text()
    user.banner("needs a model")


def test_a_model_from_a_folder_is_selected_once_it_has_come(user):
    dialog = user.window.open_models()
    dialog.add_folder(MODELS / "de-en")
    user.wait(lambda: len(dialog.rows) == 2)
    assert dialog.selected.id == "local/de-en"


def test_damaged_settings_are_mentioned(start):
    find_home().data.mkdir()
    find_home().settings_file.write_text("{")
    assert "damaged" in start().window.notice.detail.text()


def test_a_download_for_another_pair_neither_hides_the_offer_nor_fails_in_silence(start, hub):
    hub.statuses[OPUS + "fi-en"] = 500
    user = start()
    user.window.installer.download(OPUS + "fi-en")
    assert "needs a model" in user.window.banner.heading.text()
    user.wait(lambda: "HTTP 500" in user.window.notice.detail.text())


def test_refused_models_can_be_tried_again(start):
    user = start()
    user.window.context.session.models.refused.update(
        [OPUS + "en-de", OPUS + "en-gmw", "google-t5/t5-small", "Mozilla/firefox-en-de"]
    )
    user.window.selection.refresh()
    assert user.banner("could be downloaded").button.text() == "Try again"
