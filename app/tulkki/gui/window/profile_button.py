"""Names the profile in use, once there is more than one."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton

from tulkki.gui.common.context import Context
from tulkki.gui.common.widgets import open_dialog
from tulkki.messages import tr
from tulkki.user.profiles import DEFAULT

PROFILE_KEYS = "Ctrl+3"
_WIDEST_NAME = 110  # pixels


class ProfileButton(QPushButton):
    """Opens the profiles."""

    def __init__(self, context: Context) -> None:
        super().__init__(autoDefault=False)
        self._context = context
        self.setObjectName("flat")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: self.open_profiles())
        context.changed.connect(self.show_profile)

    def open_profiles(self) -> QDialog:
        from tulkki.gui.dialogs.profiles_dialog import ProfilesDialog

        return open_dialog(ProfilesDialog(self._context, self.window()))

    def show_profile(self) -> None:
        session = self._context.session
        name = tr("Default") if session.profile_key == DEFAULT else session.profile
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _WIDEST_NAME)
        self.setText(short.replace("&", "&&"))
        self.setAccessibleName(tr("Profile: {name}", name=name))
        self.setToolTip(tr("The profile whose glossary and memory are in use"))
        self.setVisible(session.profile_key != DEFAULT or len(session.profiles.names()) > 1)
