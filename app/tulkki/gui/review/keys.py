"""The commands of the review window, for its menu and for the list of shortcuts."""

from tulkki.messages import tr


def review_keys() -> dict[str, tuple[str, str]]:
    """By the name of the command: its text and its keys."""
    return {
        "confirm": (tr("Confirm, and go to the next open row"), "Ctrl+Return"),
        "next_flag": (tr("Next warning"), "F8"),
        "previous_flag": (tr("Previous warning"), "Shift+F8"),
        "next_row": (tr("Next row"), "Ctrl+Down"),
        "previous_row": (tr("Previous row"), "Ctrl+Up"),
        "switch": (tr("Switch between the rows and the editor"), "F6"),
        "join": (tr("Join with the next row"), "Ctrl+J"),
        "split": (tr("Split the joined row"), "Ctrl+Shift+J"),
        "copy_source": (tr("Use the source as it is"), "Ctrl+U"),
        "forget": (tr("Forget my wording"), "Ctrl+Shift+R"),
        "dismiss": (tr("Dismiss the warning"), "Ctrl+D"),
        "undo": (tr("Undo"), "Ctrl+Z"),
        "redo": (tr("Redo"), "Ctrl+Shift+Z"),
        "find": (tr("Find and replace"), "Ctrl+F"),
        "filter": (tr("Choose the rows to show"), "Ctrl+L"),
        "glossary": (tr("Glossary…"), "Ctrl+G"),
        "save": (tr("Save"), "Ctrl+S"),
        "save_as": (tr("Save as…"), "Ctrl+Shift+S"),
        "close": (tr("Close"), "Ctrl+W"),
    }
