"""Gymnasium environments, a grader for any policy, and Q-learning.

Importing this registers `BlackjackTable-v0`.
"""

from typing import TYPE_CHECKING

import gymnasium

if TYPE_CHECKING:
    from blackjack.learning.grader import grade

__all__ = ["ENV_ID", "grade"]

ENV_ID = "BlackjackTable-v0"

gymnasium.register(
    ENV_ID,
    entry_point=f"{__name__}.env:TableEnv",
    vector_entry_point=f"{__name__}.vector_env:TableVectorEnv",
)


def __getattr__(name: str) -> object:
    """The grader loads Numba and the analyser, so it waits until it is asked for."""
    if name != "grade":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from blackjack.learning.grader import grade

    return grade
