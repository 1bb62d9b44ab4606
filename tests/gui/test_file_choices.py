from PySide6.QtCore import Qt

from tulkki.gui.files.column_picker import ColumnPicker

STATION, BAHNHOF = "Where is the station?", "Wo ist der Bahnhof?"


def test_a_tables_columns_are_chosen_on_its_row(user, tmp_path):
    (path := tmp_path / "a.csv").write_text(f"id,key,text\n1,{STATION},{STATION}\n")
    entry = user.window.open_file(path)
    user.wait(entry.languages.isVisible)
    user.click(entry.columns_button)
    user.wait(lambda: user.window.findChild(ColumnPicker))
    picker = user.window.findChild(ColumnPicker)
    key, text = (picker.list.item(number) for number in range(picker.list.count()))
    assert [each.checkState() == Qt.CheckState.Checked for each in (key, text)] == [False, True]
    text.setCheckState(Qt.CheckState.Unchecked)
    assert not picker.done_button.isEnabled()
    key.setCheckState(Qt.CheckState.Checked)
    user.click(picker.done_button)
    user.approve(entry)
    user.wait(lambda: entry.own_output)
    assert entry.own_output.read_text() == f"id,key,text\n1,{BAHNHOF},{STATION}\n"


def test_a_refused_file_can_be_read_as_plain_text(user, tmp_path):
    (path := tmp_path / "a.tex").write_text(STATION)
    entry = user.window.open_file(path)
    user.wait(lambda: "It is TeX" in entry.status.text())
    assert entry.action_button.text() == "Read as plain text"
    assert not entry.columns_button.isVisible()
    user.click(entry.action_button)
    user.approve(entry)
    user.wait(lambda: "Saved as a.de.tex" in entry.status.text())
    assert entry.own_output.read_text() == BAHNHOF
