import json
from dataclasses import asdict

import pytest

from tulkki.storage.home import find_home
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


def save(file):
    return file.save(asdict(file.settings))


def store(text):
    find_home().data.mkdir(parents=True)
    find_home().settings_file.write_text(text)


def test_format_1_opens_and_keys_it_does_not_know_survive():
    record = {"format": 1, "later": [1]} | FORMAT_1
    store(json.dumps(record))
    file = SettingsFile(find_home().settings_file)
    assert (file.settings, file.problem) == (Settings(**FORMAT_1), "")
    save(file)
    assert json.loads(find_home().settings_file.read_text()).items() >= record.items()


@pytest.mark.parametrize(
    "text", ["", "{", '{"format": 1, "beam_size": 0}', '{"format": 1, "keep": [1]}', "[]"]
)
def test_damaged_settings_are_set_aside(text):
    store(text)
    file = SettingsFile(find_home().settings_file)
    assert "damaged" in file.problem and find_home().settings_file.read_text() == text
    problem = save(file)
    (aside,) = find_home().data.glob("settings.damaged-*")
    assert (file.settings, aside.read_text()) == (Settings(), text)
    assert aside.name in problem


def test_a_newer_format_is_named_and_not_overwritten():
    store('{"format": 2}')
    file = SettingsFile(find_home().settings_file)
    save(file)
    assert "format 2" in file.problem
    assert find_home().settings_file.read_text() == '{"format": 2}'


def test_one_window_does_not_undo_anothers_changes():
    first, second = SettingsFile(find_home().settings_file), SettingsFile(find_home().settings_file)
    first.settings.keep.append("Acme")
    second.settings.target = "fi"
    save(first), save(second)
    assert SettingsFile(find_home().settings_file).settings == Settings(keep=["Acme"], target="fi")


@pytest.mark.parametrize("text", ["{", '{"format": 1, "beam_size": 0}'])
def test_settings_that_are_damaged_while_open_are_set_aside_too(text):
    file = SettingsFile(find_home().settings_file)
    file.settings.target = "fi"
    save(file)
    find_home().settings_file.write_text(text)
    problem = save(file)
    (aside,) = find_home().data.glob("settings.damaged-*")
    assert (aside.read_text(), aside.name in problem) == (text, True)
    assert SettingsFile(find_home().settings_file).settings == Settings(target="fi")


def test_a_newer_format_that_appears_while_open_is_named_and_not_overwritten():
    file = SettingsFile(find_home().settings_file)
    store('{"format": 2}')
    assert "format 2" in save(file)
    assert find_home().settings_file.read_text() == '{"format": 2}'


def test_a_number_too_large_for_a_float_counts_as_damage():
    store(json.dumps({"format": 1, "length_penalty": 10**400}))
    assert "damaged" in SettingsFile(find_home().settings_file).problem
