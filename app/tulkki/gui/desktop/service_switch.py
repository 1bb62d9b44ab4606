"""The part of Preferences that turns the service for other programs on."""

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from tulkki.gui.common import clipboard, phrases
from tulkki.gui.common.widgets import STRETCH, button, column, label, row
from tulkki.gui.desktop.local_service import LocalService
from tulkki.messages import tr


class ServiceSwitch(QWidget):
    """It acts at once, so that a port that is taken is told here. `revert` is for Cancel."""

    def __init__(self, service: LocalService) -> None:
        super().__init__()
        self._service, settings = service, service.settings
        self._before = settings.service, settings.service_port
        self.switch = QCheckBox(tr("Translate for other programs on this computer"))
        self.switch.setToolTip(tr("For programs that take a LibreTranslate or DeepL address"))
        self.switch.setChecked(settings.service)
        self.port = QSpinBox(minimum=1024, maximum=65535)
        self.port.setKeyboardTracking(False)
        self.port.setValue(settings.service_port)
        self.port.setAccessibleName(tr("Port"))
        self.address, self.key = QLineEdit(readOnly=True), QLineEdit(readOnly=True)
        self.copy_address = button(tr("Copy"), lambda: clipboard.copy(self.address.text()))
        self.copy_address.setAccessibleName(tr("Copy the address"))
        self.copy_key = button(tr("Copy"), lambda: clipboard.copy(self.key.text()))
        self.copy_key.setAccessibleName(tr("Copy the key"))
        self.problem = label(style="heading", wrap=True)

        self._details = QWidget()
        self._form = form = QFormLayout(self._details)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(tr("Port"), row(self.port, STRETCH))
        for name, field, copy in (
            (tr("Address"), self.address, self.copy_address),
            (tr("Key"), self.key, self.copy_key),
        ):
            field.setAccessibleName(name)
            field.setMinimumWidth(field.fontMetrics().horizontalAdvance("0" * 38))
            form.addRow(name, row(field, copy, grow=field))
        layout = column(self.switch, self._details, self.problem)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.switch.toggled.connect(self._apply)
        self.port.valueChanged.connect(self._apply)
        service.changed.connect(self._show_state)
        self._show_state()

    def revert(self) -> None:
        self.port.blockSignals(True)  # losing the focus would apply a half-typed number
        self._service.switch(*self._before)

    def _apply(self) -> None:
        self._service.switch(self.switch.isChecked(), self.port.value())

    def _show_state(self) -> None:
        running, problem = self._service.running, self._service.problem
        self._details.setVisible(self.switch.isChecked())
        for index in (1, 2):
            self._form.setRowVisible(index, running is not None)
        self.address.setText(running.address if running else "")
        self.key.setText(running.key if running else "")
        self.problem.setText(problem and phrases.sentence(problem))
        self.problem.setVisible(bool(problem))
