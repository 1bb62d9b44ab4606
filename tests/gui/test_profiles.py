from tests.gui.editing import BAHNHOF, CAR, STATION
from tulkki.user.memory import StoredList


def stored(user, name, table):
    profiles = user.window.context.session.profiles
    return [each.unit.target for each in profiles.get(profiles.find(name)).memory.search(table)]


def test_a_kept_texts_corrections_come_back_only_in_their_profile(user, start):
    session = user.window.context.session
    user.window.context.use_profile(key := session.profiles.create("Acme"))
    user.settle()
    session.settings.keep_text, session.settings.memory = True, False
    user.paste(STATION)
    user.translation()
    user.select(user.window.output, "Bahnhof")
    user.type("Perron")
    user.window.quit()
    user = start()
    assert user.translation() == "Wo ist der Perron?"
    user.window.quit()
    session.profiles.delete(key)
    assert start().translation() == BAHNHOF


def test_the_glossary_names_its_profile_and_says_when_that_is_gone(user):
    context = user.window.context
    context.use_profile(key := context.session.profiles.create("Acme"))
    user.settle()
    dialog = user.window.open_glossary()
    assert "Acme" in dialog.windowTitle()
    user.settle()
    user.leave(dialog)
    context.session.profiles.delete(key)
    dialog = user.window.open_glossary()
    user.wait(lambda: "has been deleted" in dialog.message.text())


def test_nothing_crosses_a_change_of_profile(user, start):
    window, button = user.window, user.window.bar.profile
    window.settings.history = True
    assert not button.isVisible()
    user.paste(STATION)
    user.translation()
    user.select(window.output, "Bahnhof")
    user.type("Perron")
    dialog = button.open_profiles()
    dialog.name.setText("R&D")
    dialog.create_button.click()
    user.settle()
    dialog.use_button.click()
    user.settle()
    assert (user.translation(), button.text(), button.isVisible()) == (BAHNHOF, "R&&D", True)
    window.tools.editor.undo()
    window.tools.editor.redo()
    assert window.output.text() == BAHNHOF
    user.paste(CAR)
    car = user.translation()
    window.quit()
    user = start()
    assert user.window.context.session.profile == "R&D"
    assert [stored(user, "Default", table) for table in StoredList] == [["Wo ist der Perron?"]] * 2
    assert [stored(user, "R&D", table) for table in StoredList] == [[], [car]]
    user.paste(STATION)
    dialog = user.window.bar.profile.open_profiles()
    dialog.delete_button.click()
    user.answer("Delete")
    user.settle()
    assert (dialog.list.count(), user.translation()) == (1, "Wo ist der Perron?")
    assert not user.window.bar.profile.isVisible()
