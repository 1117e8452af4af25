"""What many tests share: the reference figures, and random rules."""

import csv
from pathlib import Path

from hypothesis import strategies as st

from blackjack.engine.cards import VALUE_NAMES
from blackjack.engine.rules import Doubling, Rules, Surrender
from blackjack.strategy.chart import Cell, Chart

REFERENCE = Path(__file__).parent / "reference"


def reference_rows(name):
    with (REFERENCE / name).open(newline="") as stream:
        return list(csv.DictReader(stream))


def reference_rules(row):
    """The rules that a row of a reference file names."""
    names = ("decks", "double", "das", "max_hands", "rsa", "surrender", "peek", "blackjack_pays")
    return Rules(h17=row["soft17"] == "H17", **{name: row[name] for name in names if name in row})


def reference_chart(name="6D_H17_DAS_LS"):
    rows = reference_rows(f"charts/{name}.csv")
    upcards = list(enumerate(VALUE_NAMES, start=1))
    return Chart.of({(row["hand"], up): Cell(row[key]) for row in rows for up, key in upcards})


def random_rules(decks=(1, 2, 6, 8)):
    return st.builds(
        Rules,
        decks=st.sampled_from(decks),
        h17=st.booleans(),
        peek=st.booleans(),
        obo=st.booleans(),
        surrender=st.sampled_from(Surrender),
        double=st.sampled_from(Doubling),
        das=st.booleans(),
        max_hands=st.sampled_from([4, 1, 2, 3, 8]),
        rsa=st.booleans(),
        hit_split_aces=st.booleans(),
        blackjack_pays=st.sampled_from(["3:2", "6:5", "1:1", "4:3"]),
        insurance=st.booleans(),
        triple_seven=st.sampled_from([None, "3:1", "3:2"]),
        penetration=st.sampled_from(["0.75", "0.5", "0.9", "1"]),
        csm=st.sampled_from([False, False, False, True]),
    )
