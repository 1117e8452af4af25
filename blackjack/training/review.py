"""When a missed hand comes back. The schedule is worked out from the history, and not stored."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from blackjack.training.records import Record, Skill

DAY = 86_400
GAPS = (0, 1, 3, 7, 16, 35)
"""The days until a hand is due, after its miss and after each right answer. Then it is learnt."""

_SLACK = DAY // 4
"""So that yesterday evening's hands are due this afternoon."""


class Topic(NamedTuple):
    """Hands that are learnt as one. Two cards, which may double or surrender, stand apart."""

    row: str
    upcard: int
    opening: bool


class _Standing(NamedTuple):
    step: int
    due: int
    cost: float


def due_topics(
    history: Iterable[Record], skill: Skill, chances: Mapping[Topic, float], now: float
) -> list[Topic]:
    """Of the topics that have a chance, those due, by how often they come times what they cost."""
    missed: dict[Topic, _Standing] = {}
    for record in history:
        topic = Topic(record.row, record.upcard, record.opening)
        if record.skill is not skill or topic not in chances:
            continue
        if not record.right:
            missed[topic] = _Standing(0, record.time, record.cost)
        elif (standing := missed.get(topic)) and record.time >= standing.due:
            step = standing.step + 1
            if step < len(GAPS):
                due = record.time + GAPS[step] * DAY - _SLACK
                missed[topic] = _Standing(step, due, standing.cost)
            else:
                del missed[topic]
    due_now = (topic for topic, standing in missed.items() if standing.due <= now)
    return sorted(due_now, key=lambda topic: -chances[topic] * missed[topic].cost)
