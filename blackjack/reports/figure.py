"""Matplotlib figures that need no display, and saving them. Matplotlib loads on first use."""

from pathlib import Path
from typing import TYPE_CHECKING

from blackjack.files.atomic import open_atomic, output_format

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURE_FORMATS = (".png", ".pdf")
PAGE = (8.27, 11.0)
"""Inches that fit on both A4 and US Letter."""

_DPI = 150


def new_figure(width: float, height: float, *, constrained: bool = True) -> "Figure":
    """A figure of so many inches. It stays out of pyplot, so it needs no closing."""
    from matplotlib.figure import Figure

    layout = "constrained" if constrained else None
    return Figure(figsize=(width, height), facecolor="white", layout=layout)  # type: ignore[arg-type]


def save_figure(figure: "Figure", path: Path) -> None:
    """Write a PNG or a PDF, by the path's extension, whole or not at all."""
    ending = output_format(path, FIGURE_FORMATS)
    with open_atomic(path) as stream:
        figure.savefig(stream, format=ending.lstrip("."), dpi=_DPI)
