import os
import threading
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QLabel

from tests.gui.editing import BAHNHOF, STATION
from tests.support.pictures import encoded, needs_reading, picture_of
from tulkki.gui.window import main_window
from tulkki.models.recognisers import RECOGNISERS
from tulkki.storage.home import find_home

pytestmark = needs_reading


def test_a_pasted_picture_lands_in_the_source_pane_with_its_doubts_marked(user):
    image, source = picture_of(f"{STATION}\n\nThe weather looks nice."), user.window.source
    image.paste(image.crop((60, 55, 130, 90)).resize((16, 8)).resize((70, 35)), (60, 55))
    QGuiApplication.clipboard().setImage(QImage.fromData(encoded(image)))
    source.paste()
    user.wait(source.text)
    assert user.translation().startswith(BAHNHOF) and user.window.pictures.isHidden()
    assert source.doubtful_words and not set(source.doubtful_words) & set(STATION.split())
    for word in source.doubtful_words:
        user.select(source, word)
        user.type("x")
    assert source.doubtful_words == []


def test_a_picture_without_text_leaves_the_text_alone(user, tmp_path):
    user.paste(STATION)
    picture_of().save(tmp_path / "a.jpg")
    assert user.window.open_file(tmp_path / "a.jpg") is None
    user.wait(lambda: user.window.pictures.detail.text() == "It has no text.")
    assert user.window.source.text() == STATION


@pytest.mark.skipif(not os.environ.get("DISPLAY"), reason="needs a real screen")
def test_a_part_of_the_screen_is_captured(user):
    sign = QLabel(f"{STATION}\n\n\nNot this line.", styleSheet="font-size: 22px")
    user.bot.addWidget(sign)
    sign.setGeometry(40, 40, 400, 140)
    sign.setAlignment(Qt.AlignmentFlag.AlignTop)
    sign.show()
    capture = user.window.capture
    user.click(user.window.cards.capture_button)
    user.wait(lambda: capture.overlays)
    user.bot.keyClick(capture.overlays[0], Qt.Key.Key_Escape)
    assert user.window.isVisible() and not capture.overlays
    user.window.capture_screen()
    user.wait(lambda: capture.overlays)
    corner = sign.mapToGlobal(QPoint(0, 0))
    user.bot.mousePress(
        capture.overlays[0], Qt.MouseButton.LeftButton, pos=corner + QPoint(380, 45)
    )
    user.bot.mouseRelease(capture.overlays[0], Qt.MouseButton.LeftButton, pos=corner)
    user.wait(user.window.source.text)
    assert user.translation() == BAHNHOF


def test_on_wayland_the_portal_is_asked_and_its_file_removed(user, bus, monkeypatch, tmp_path):
    from jeepney import DBusAddress, HeaderFields, message_bus, new_method_return, new_signal
    from jeepney.io.blocking import open_dbus_connection

    monkeypatch.setattr(main_window, "is_wayland", lambda: True)
    user.window.capture_screen()
    user.wait(lambda: "no screenshot portal" in user.window.pictures.detail.text())
    picture_of(STATION).save(shot := tmp_path / "shot 1.png")

    def answer(portal):
        while (call := portal.receive(timeout=30)).header.fields[
            HeaderFields.member
        ] != "Screenshot":
            pass
        sender = call.header.fields[HeaderFields.sender][1:].replace(".", "_")
        path = f"/org/freedesktop/portal/desktop/request/{sender}/{call.body[1]['handle_token'][1]}"
        request = DBusAddress(path, interface="org.freedesktop.portal.Request")
        portal.send(new_signal(request, "Response", "ua{sv}", (0, {"uri": ("s", shot.as_uri())})))
        portal.send(new_method_return(call, "o", (path,)))

    with open_dbus_connection() as portal:
        portal.send_and_get_reply(message_bus.RequestName("org.freedesktop.portal.Desktop"))
        threading.Thread(target=answer, args=(portal,)).start()
        user.window.capture_screen()
        user.wait(user.window.source.text)
    assert (user.translation(), shot.exists()) == (BAHNHOF, False)


def test_another_scripts_recogniser_is_downloaded_on_request(user, hub, monkeypatch, tulkki):
    """The published ones can't be reached from a test, so the bundled one is served as Cyrillic."""
    folder = Path(find_spec("rapidocr").origin).with_name("models")
    data, cyrillic = (folder / "PP-OCRv6_rec_small.onnx").read_bytes(), RECOGNISERS["Cyrl"]
    hub.repos["ocr/all"] = {cyrillic.file_name: data}
    monkeypatch.setenv("TULKKI_OCR_MIRROR", f"{hub.url}/ocr/all/resolve/main")
    status, _, error = tulkki("models", "install", "ocr/cyrillic")
    assert (status, list(find_home().recognisers.iterdir())) == (1, []) and "damaged" in error
    hub.requests.clear()
    monkeypatch.setitem(RECOGNISERS, "Cyrl", cyrillic._replace(sha256=sha256(data).hexdigest()))
    user.window.selection.choose("ru", "de")
    user.window.pictures.read(lambda _: encoded(picture_of(STATION)))
    user.wait(lambda: user.window.pictures.heading.text() == "Cyrillic needs a recogniser")
    assert not hub.requests
    user.click(user.window.pictures.button)
    user.wait(lambda: user.window.source.text() == STATION)
