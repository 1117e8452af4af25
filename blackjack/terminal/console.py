"""The Rich console that all terminal output goes through."""

import os
import sys
from typing import IO, Any, TextIO, cast

from rich.console import Console

PIPE_WIDTH = 80


class _AsciiStream:
    """A stream that tells Rich to draw in ASCII, and replaces whatever else gets through."""

    encoding = "ascii"

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        return self._stream.write(text.encode("ascii", "replace").decode())

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def make_console(*, color: bool = True, ascii_only: bool = False, stderr: bool = False) -> Console:
    """Markup is off, so users' text stays text: style with `rich.text.Text`.

    `console.options.ascii_only` says whether to keep to ASCII.
    """
    stream = sys.stderr if stderr else sys.stdout
    in_color = color and not os.environ.get("NO_COLOR") and stream.isatty()
    return Console(
        file=cast(IO[str], _AsciiStream(stream)) if ascii_only else stream,
        color_system="auto" if in_color else None,
        force_terminal=None if stream.isatty() else False,
        width=None if stream.isatty() else PIPE_WIDTH,
        markup=False,
        emoji=False,
        highlight=False,
    )
