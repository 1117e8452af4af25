"""Asking for a file, without a nested event loop that Ctrl-C could not leave."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget


def choose_file(
    parent: QWidget,
    title: str,
    endings: Sequence[str],
    then: Callable[[Path], object],
    save_as: str | None = None,
) -> None:
    """With `save_as`, the name to suggest, it is for writing."""
    patterns = " ".join(f"*{ending}" for ending in endings)
    dialog = QFileDialog(parent, title, filter=f"{title} ({patterns})")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(endings[0])
        dialog.selectFile(save_as + endings[0])
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()
