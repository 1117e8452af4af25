"""The sizes that a simulation accepts. Commands read these without loading the kernels."""

DEFAULT_ROUNDS = 10**8
LOGGED_ROUNDS = 10**6
"""The default with a log, which takes about 50 bytes a round."""
MAX_ROUNDS = 10**14
MAX_WORKERS = 1024


def default_rounds(*, logs: bool) -> int:
    return LOGGED_ROUNDS if logs else DEFAULT_ROUNDS
