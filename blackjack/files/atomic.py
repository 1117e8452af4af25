"""Writing a file so that it appears whole or not at all."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from blackjack.engine.errors import BlackjackError, InputError


def output_format(path: Path, extensions: Collection[str]) -> str:
    """Which of `extensions` the path has. Call it before long work, to refuse a bad path early."""
    found = next((ending for ending in extensions if path.name.lower().endswith(ending)), None)
    if found is None:
        raise InputError(f"cannot tell the format of {path}; end it in {' or '.join(extensions)}")
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file")
    nearest = next(folder for folder in path.absolute().parents if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise BlackjackError(f"cannot write in {nearest}; choose another folder")
    return found


@contextmanager
def open_atomic(path: Path) -> Iterator[BinaryIO]:
    """A stream that replaces `path` when the block ends well, and leaves it alone otherwise."""
    target = path.resolve()  # write through a link, not over it
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        if target.exists() and not target.is_file():  # a device or a pipe cannot be replaced
            with target.open("wb") as stream:
                yield stream
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise BlackjackError(
            f"cannot write {path} ({error.strerror or error}); free some space or choose "
            "another place"
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with open_atomic(path) as stream:
        stream.write(text.encode())
