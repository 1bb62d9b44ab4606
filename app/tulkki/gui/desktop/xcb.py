"""A connection of our own to the X server, through the library that Qt has loaded."""

import ctypes
import struct
from collections.abc import Iterator
from ctypes import POINTER, Structure, byref, c_size_t, c_uint8, c_void_p, string_at
from itertools import count, takewhile
from typing import Any

from tulkki.messages import tr

_xcb, _keysyms = ctypes.CDLL("libxcb.so.1"), ctypes.CDLL("libxcb-keysyms.so.1")
_free = ctypes.CDLL(None).free
_MESSAGE_BYTES = 32


class _Request(Structure):
    _fields_ = (
        ("pieces", c_size_t),
        ("extension", c_void_p),
        ("opcode", c_uint8),
        ("has_no_reply", c_uint8),
    )


class _Piece(Structure):
    _fields_ = (("start", ctypes.c_char_p), ("length", c_size_t))


class _ScreenIterator(Structure):
    _fields_ = (("root", POINTER(ctypes.c_uint32)), ("rest", ctypes.c_int * 2))


def _pointer(function: Any, *arguments: object) -> c_void_p:
    function.restype = c_void_p
    return c_void_p(function(*arguments))


def _taken(message: c_void_p, is_reply: bool = False) -> bytes:
    """Empty if there is none."""
    if not message:
        return b""
    words = struct.unpack_from("I", string_at(message, 8), 4)[0] if is_reply else 0
    data = string_at(message, _MESSAGE_BYTES + 4 * words)
    _free(message)
    return data


class XConnection:
    """Requests go by their names in the protocol. Unlike Xlib, this reports each one's error."""

    def __init__(self) -> None:
        self._link = _pointer(_xcb.xcb_connect, None, byref(ctypes.c_int()))
        if _xcb.xcb_connection_has_error(self._link):
            raise OSError(tr("the X server takes no further connection"))
        _xcb.xcb_setup_roots_iterator.restype = _ScreenIterator
        setup = _pointer(_xcb.xcb_get_setup, self._link)
        self.root: int = _xcb.xcb_setup_roots_iterator(setup).root[0]
        self.descriptor: int = _xcb.xcb_get_file_descriptor(self._link)

    def tell(self, request: str, *arguments: object) -> bool:
        """Whether the server did it."""
        cookie = getattr(_xcb, f"xcb_{request}_checked")(self._link, *arguments)
        return not _taken(_pointer(_xcb.xcb_request_check, self._link, cookie))

    def ask(self, request: str, *arguments: object) -> bytes:
        cookie = getattr(_xcb, f"xcb_{request}")(self._link, *arguments)
        reply = getattr(_xcb, f"xcb_{request}_reply")
        return _taken(_pointer(reply, self._link, cookie, None), is_reply=True)

    def tell_extension(self, opcode: int, request: bytes) -> None:
        """For an extension whose own library few systems have."""
        data = ctypes.create_string_buffer(request, len(request))
        pieces = (_Piece * 3)()  # the library uses the two before ours
        pieces[2] = _Piece(ctypes.cast(data, ctypes.c_char_p), len(request))
        ours = byref(pieces, 2 * ctypes.sizeof(_Piece))
        cookie = _xcb.xcb_send_request(self._link, 1, ours, byref(_Request(1, None, opcode, 1)))
        _taken(_pointer(_xcb.xcb_request_check, self._link, cookie))

    def events(self) -> Iterator[bytes]:
        while event := _taken(_pointer(_xcb.xcb_poll_for_event, self._link)):
            yield event

    def atom(self, name: bytes) -> int:
        return int(struct.unpack_from("I", self.ask("intern_atom", 0, len(name), name), 8)[0])

    def keycodes(self, keysym: int) -> list[int]:
        """The keys that have this symbol in any of the keyboard's layouts."""
        table = _pointer(_keysyms.xcb_key_symbols_alloc, self._link)
        found = _pointer(_keysyms.xcb_key_symbols_get_keycode, table, keysym)
        listed = ctypes.cast(found, POINTER(c_uint8))
        codes = list(takewhile(bool, (listed[n] for n in count()))) if found else []
        _free(found)
        _keysyms.xcb_key_symbols_free(table)
        return codes
