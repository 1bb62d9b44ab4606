"""Names the profile in use, once there is more than one."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton

from tulkki.gui.common.context import Context
from tulkki.gui.common.widgets import open_dialog
from tulkki.messages import tr
from tulkki.user.profiles import DEFAULT

PROFILE_KEYS = "Ctrl+3"
_WIDEST_NAME = {False: 130, True: 40}  # pixels, by narrowness


class ProfileButton(QPushButton):
    """Opens the profiles."""

    def __init__(self, context: Context) -> None:
        super().__init__(autoDefault=False)
        self._context = context
        self._name, self._is_narrow = "", False
        self.setObjectName("flat")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: self.open_profiles())
        context.changed.connect(self._show_profile)

    def open_profiles(self) -> QDialog:
        from tulkki.gui.dialogs.profiles_dialog import ProfilesDialog

        return open_dialog(ProfilesDialog(self._context, self.window()))

    def set_narrow(self, is_narrow: bool) -> None:
        self._is_narrow = is_narrow
        (self._show_name if self._name else self._show_profile)()

    def _show_profile(self) -> None:
        session = self._context.session
        name = self._name = tr("Default") if session.profile_key == DEFAULT else session.profile
        self._show_name()
        self.setAccessibleName(tr("Profile: {name}", name=name))
        self.setToolTip(tr("The profile whose glossary and memory are in use"))
        self.setVisible(session.profile_key != DEFAULT or len(session.profiles.names()) > 1)

    def _show_name(self) -> None:
        room = _WIDEST_NAME[self._is_narrow]
        short = self.fontMetrics().elidedText(self._name, Qt.TextElideMode.ElideRight, room)
        self.setText(short.replace("&", "&&"))
