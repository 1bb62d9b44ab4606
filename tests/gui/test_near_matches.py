from tests.gui.editing import CAR, STATION
from tests.support.stored import memory, recalled
from tulkki.gui.tools.match_card import MEND_KEYS, USE_KEYS
from tulkki.user.memory import StoredList, TextPair

OWN = "Ich habe mir ein neues Auto zugelegt."
HOUSE = "I bought a new house."


def test_a_near_match_is_offered_used_and_mended(user):
    marked_up = "Where is the <b>station</b> now?"
    memory().remember([TextPair("en", "de", CAR, OWN), TextPair("en", "de", marked_up, "<i>Wo")])
    output, card = user.window.output, user.window.tools.match_card

    def go_to(words):
        user.select(output, words, after=True)
        user.wait(lambda: not card.is_busy)

    user.paste(f"{HOUSE} Good night. {marked_up.replace('now', 'today')} {CAR}")
    models = user.translation()
    go_to("Haus")
    assert (card.isVisible(), card.share.text(), models.count("zugelegt")) == (True, "80% match", 1)
    assert card.texts.toPlainText() == f"I bought a new car house.\n{OWN}"
    found = (card.texts.document().find(word).charFormat() for word in ("car", "house", "new"))
    marks = [(each.fontStrikeOut(), each.fontUnderline()) for each in found]
    assert marks == [(True, False), (False, True), (False, False)]
    user.press(USE_KEYS)
    assert output.parts[0].text == OWN
    user.press("Ctrl+Z")
    assert output.text() == models
    user.press(MEND_KEYS)
    user.settle()
    assert output.parts[0].text == "Ich habe mir ein neues Haus zugelegt."
    user.window.live.memory.save()
    user.settle()
    assert memory().count(StoredList.MEMORY) == 2
    go_to("Wo")
    assert "<b>station</b>" in card.texts.toPlainText()
    for without in ("Nacht", "Auto"):
        go_to(without)
        assert not card.isVisible()


def test_an_entry_is_edited_and_the_pane_follows(user):
    memory().remember([TextPair("en", "de", CAR, OWN)])
    user.paste(STATION)
    user.translation()
    user.select(user.window.output, "Bahnhof")
    user.type("Perron")
    dialog = user.window.open_memory()
    user.settle()
    assert dialog.table.rows[0][4] == "Confirmed in Tulkki"
    user.wait(dialog.search.hasFocus)
    user.bot.keySequence(dialog.search, "Tab")
    editor = dialog.edit_selected()
    editor.target.setPlainText(edited := "Wo ist Gleis\xa0A?")
    editor.source.setPlainText(CAR)
    editor.save_button.click()
    user.settle()
    assert "another entry" in editor.message.text()
    editor.source.setPlainText(STATION)
    editor.save_button.click()
    user.settle()
    assert dialog.table.rows[0][4] == "Edited in the memory"
    assert recalled("en", "de", [STATION]) == {STATION: edited} == {STATION: user.translation()}
