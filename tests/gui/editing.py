"""The text that the editing tests work on."""

from PySide6.QtGui import QGuiApplication

CAR, AUTO = "I bought a new car.", "Ich habe mir ein neues Auto gekauft."
WAGEN = "Ich habe mir einen neuen Wagen gekauft."
STATION, BAHNHOF = "Where is the station?", "Wo ist der Bahnhof?"


def copied(user):
    user.window.cards.copy()
    return QGuiApplication.clipboard().text()
