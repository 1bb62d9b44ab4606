"""A screenshot on Wayland, where only the desktop may take one."""

import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QUrl

from tulkki.formats.opening import read_bytes
from tulkki.messages import tr
from tulkki_engine import CancelToken, InputError

_DESKTOP = "/org/freedesktop/portal/desktop"
_GRANTED, _DECLINED = 0, 1
_POLL_SECONDS, _ANSWER_SECONDS = 0.05, 25


def portal_screenshot(cancel: CancelToken) -> bytes | None:
    """The desktop asks the user which part. None if they decline. Its file is not left behind."""
    from jeepney import DBusAddress, DBusErrorResponse, MatchRule, message_bus, new_method_call
    from jeepney.io.blocking import open_dbus_connection
    from jeepney.wrappers import unwrap_msg

    portal = DBusAddress(
        _DESKTOP, "org.freedesktop.portal.Desktop", "org.freedesktop.portal.Screenshot"
    )
    token = f"tulkki{secrets.token_hex(4)}"
    call = new_method_call(
        portal,
        "Screenshot",
        "sa{sv}",
        ("", {"interactive": ("b", True), "handle_token": ("s", token)}),
    )
    try:
        with open_dbus_connection() as bus:
            # The answer may come before the call returns, so its path is worked out beforehand.
            path = f"{_DESKTOP}/request/{bus.unique_name[1:].replace('.', '_')}/{token}"
            rule = MatchRule(type="signal", member="Response", path=path)
            with bus.filter(rule) as answers:
                for message in (message_bus.AddMatch(rule), call):
                    unwrap_msg(bus.send_and_get_reply(message, timeout=_ANSWER_SECONDS))
                answer = None
                while answer is None:
                    cancel.check()
                    with suppress(TimeoutError):
                        answer = bus.recv_until_filtered(answers, timeout=_POLL_SECONDS)
    except (DBusErrorResponse, OSError, KeyError):  # the last, if there is no session bus
        raise InputError(
            tr("this desktop has no screenshot portal; paste a screenshot instead")
        ) from None
    status, results = answer.body
    if status == _DECLINED:
        return None
    if status != _GRANTED or "uri" not in results:
        raise InputError(tr("the desktop could not take a screenshot"))
    saved = Path(QUrl(results["uri"][1]).toLocalFile())
    data = read_bytes(saved)
    with suppress(OSError):
        saved.unlink()
    return data
