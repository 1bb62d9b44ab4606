"""The keys that F1 lists."""

from tulkki.gui.dialogs.shortcuts_dialog import KeyGroups
from tulkki.gui.panes import source_pane, text_cards
from tulkki.gui.popup import popup_window
from tulkki.gui.review.keys import review_keys
from tulkki.gui.tools import editing_tools as tools
from tulkki.gui.tools.match_card import MEND_KEYS, USE_KEYS
from tulkki.gui.window.language_bar import MODELS_KEYS
from tulkki.gui.window.profile_button import PROFILE_KEYS
from tulkki.messages import tr
from tulkki.user.settings import Settings


def key_groups(settings: Settings) -> KeyGroups:
    anywhere = [
        (tr("Translate the selected text"), settings.popup_keys),
        (tr("Capture a part of the screen"), settings.capture_keys),
    ]
    off = tr("Off in Preferences")
    return {
        tr("Translating"): [
            (tr("Copy the translation"), "Ctrl+Shift+C"),
            (tr("Paste as plain text"), source_pane.PLAIN_PASTE_KEYS),
            (tr("Clear the text"), "Ctrl+L"),
            (tr("Choose the source language"), "Ctrl+1"),
            (tr("Choose the target language"), "Ctrl+2"),
            (tr("Swap languages"), "Ctrl+Shift+S"),
            (tr("Stop translating"), "Esc"),
            (tr("Go on translating"), "Ctrl+Enter"),
            (tr("Read the text aloud"), text_cards.SPEAK_SOURCE_KEYS),
            (tr("Read the translation aloud"), text_cards.SPEAK_OUTPUT_KEYS),
            (tr("Translate a document"), "Ctrl+O"),
            (tr("Capture a part of the screen"), "Ctrl+Shift+P"),
        ],
        tr("Correcting"): [
            (tr("Go to the other pane"), "F6"),
            (tr("Other wordings"), tools.ALTERNATIVES_KEYS),
            (tr("Accept the completion"), "Tab"),
            (tr("Remember this sentence"), tools.CONFIRM_KEYS),
            (tr("Forget my wording"), tools.FORGET_KEYS),
            (tr("Use the near match as it is"), USE_KEYS),
            (tr("Mend the near match"), MEND_KEYS),
            (tr("Go to the next doubtful sentence"), "F8"),
            (tr("Dismiss the warning"), tools.DISMISS_KEYS),
            (tr("Glossary"), tools.GLOSSARY_KEYS),
            (tr("Memory and history"), "Ctrl+Shift+M"),
        ],
        tr("In a review"): list(review_keys().values()),
        tr("In any program"): [
            (text, keys if keys and settings.shortcuts else off) for text, keys in anywhere
        ],
        tr("In the pop-up"): [
            (tr("Copy"), popup_window.COPY_KEYS),
            (tr("Replace"), popup_window.REPLACE_KEYS),
            (tr("Open in Tulkki"), popup_window.OPEN_KEYS),
            (tr("Close"), "Esc"),
        ],
        tr("The window"): [
            (tr("Menu"), "F10"),
            (tr("Models"), MODELS_KEYS),
            (tr("Reviews"), "Ctrl+E"),
            (tr("Profiles"), PROFILE_KEYS),
            (tr("Preferences"), "Ctrl+,"),
            (tr("Larger text"), "Ctrl++"),
            (tr("Smaller text"), "Ctrl+-"),
            (tr("Usual size"), "Ctrl+0"),
            (tr("Quit"), "Ctrl+Q"),
        ],
    }
