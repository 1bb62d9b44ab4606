import json

import pytest

from tulkki.storage import paths
from tulkki.user.settings import Settings, SettingsFile

FORMAT_1 = {
    "source": "auto",
    "target": "zh-Hant",
    "recent_languages": ["fi"],
    "chosen_models": {"en>de": "google-t5/t5-small"},
    "beam_size": 8,
    "length_penalty": 0.6,
    "threads": 2,
    "unwrap": False,
    "keep": ["Tulkki"],
    "geometry": "AdnQyw==",
}


def store(text):
    paths.settings_file().parent.mkdir(parents=True)
    paths.settings_file().write_text(text)


def test_format_1_opens_and_keys_it_does_not_know_survive():
    record = {"format": 1, "later": [1]} | FORMAT_1
    store(json.dumps(record))
    file = SettingsFile()
    assert (file.settings, file.problem) == (Settings(**FORMAT_1), "")
    file.save()
    assert json.loads(paths.settings_file().read_text()).items() >= record.items()


@pytest.mark.parametrize(
    "text", ["", "{", '{"format": 1, "beam_size": 0}', '{"format": 1, "keep": [1]}', "[]"]
)
def test_damaged_settings_are_set_aside(text):
    store(text)
    file = SettingsFile()
    file.save()
    (aside,) = paths.settings_file().parent.glob("settings.damaged-*")
    assert (file.settings, aside.read_text()) == (Settings(), text)
    assert aside.name in file.problem


def test_a_newer_format_is_named_and_not_overwritten():
    store('{"format": 2}')
    file = SettingsFile()
    file.save()
    assert "format 2" in file.problem
    assert paths.settings_file().read_text() == '{"format": 2}'


def test_one_window_does_not_undo_anothers_changes():
    first, second = SettingsFile(), SettingsFile()
    first.settings.keep.append("Acme")
    second.settings.target = "fi"
    first.save(), second.save()
    assert SettingsFile().settings == Settings(keep=["Acme"], target="fi")


@pytest.mark.parametrize("text", ["{", '{"format": 1, "beam_size": 0}'])
def test_settings_that_are_damaged_while_open_are_set_aside_too(text):
    file = SettingsFile()
    file.settings.target = "fi"
    file.save()
    paths.settings_file().write_text(text)
    file.save()
    (aside,) = paths.settings_file().parent.glob("settings.damaged-*")
    assert (aside.read_text(), aside.name in file.problem) == (text, True)
    assert SettingsFile().settings == Settings(target="fi")


def test_a_newer_format_that_appears_while_open_is_named_and_not_overwritten():
    file = SettingsFile()
    store('{"format": 2}')
    file.save()
    assert "format 2" in file.problem
    assert paths.settings_file().read_text() == '{"format": 2}'


def test_a_number_too_large_for_a_float_counts_as_damage():
    store(json.dumps({"format": 1, "length_penalty": 10**400}))
    assert "set aside" in SettingsFile().problem
