"""Turning every way that a program can end into an exit code and at most one line."""

import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress

from blackjack.engine.errors import BlackjackError, InputError

FAILURE = 1
BAD_USAGE = 2
INTERRUPTED = 130


def run_guarded(program: str, work: Callable[[], int]) -> int:
    """`BLACKJACK_DEBUG=1` lets an unexpected error show its traceback."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            with suppress(io.UnsupportedOperation):  # it has been read from already
                stream.reconfigure(errors="replace")
    try:
        try:
            return work()
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return _complain(program, "interrupted", INTERRUPTED)
    except BrokenPipeError:  # the reader, such as head, has seen enough
        _drop_stdout()
        return FAILURE
    except BlackjackError as error:
        return _complain(program, error, BAD_USAGE if isinstance(error, InputError) else FAILURE)
    except OSError as error:
        _drop_stdout()
        return _complain(program, f"{error}; check the path, its permissions and the free space")
    except Exception as error:
        if os.environ.get("BLACKJACK_DEBUG"):
            raise
        return _complain(program, f"internal error ({error!r}); BLACKJACK_DEBUG=1 shows where")


def _complain(program: str, problem: object, code: int = FAILURE) -> int:
    line = "".join(c if c.isprintable() else " " for c in str(problem))
    with suppress(OSError):
        print(f"{program}: {line}", file=sys.stderr)
    return code


def _drop_stdout() -> None:
    """Stop Python from failing again when it flushes at exit."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
