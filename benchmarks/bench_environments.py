"""Steps a second of the environments, beside Gymnasium's own Blackjack-v1."""

from collections.abc import Iterator

import gymnasium
import numpy as np

from benchmarks.measure import Figure, best_seconds
from blackjack.learning import ENV_ID

SINGLE_STEPS = 20_000
TABLES = 4096
VECTOR_STEPS = 300


def single_rate(name: str, **options: str) -> float:
    """Made the usual way, with Gymnasium's wrappers, and played by random hits and stands."""
    env = gymnasium.make(name, **options)  # type: ignore[arg-type]
    actions = np.random.default_rng(0).integers(2, size=SINGLE_STEPS).tolist()
    env.reset(seed=0)

    def play() -> None:
        for action in actions:
            if env.step(action)[2]:
                env.reset()

    return SINGLE_STEPS / best_seconds(play, 3)


def vector_rate() -> float:
    """Steps that only begin the next round are timed, but not counted."""
    envs = gymnasium.make_vec(ENV_ID, num_envs=TABLES, observe="count")
    actions = np.random.default_rng(0).integers(2, size=(VECTOR_STEPS, TABLES))
    envs.reset(seed=0)
    decisions = []

    def play() -> None:
        decisions.append(sum(TABLES - np.count_nonzero(envs.step(row)[2]) for row in actions))

    seconds = best_seconds(play, 3)
    return float(min(decisions) / seconds)


def run() -> Iterator[Figure]:
    baseline = single_rate("Blackjack-v1")
    for name, rate, target in (
        ("one environment, with a count", single_rate(ENV_ID, observe="count"), 1),
        (f"{TABLES:,} environments, with a count", vector_rate(), 100),
    ):
        detail = f"{rate:,.0f} against {baseline:,.0f} steps a second"
        yield Figure(name, rate / baseline, "x Blackjack-v1", at_least=target, detail=detail)
