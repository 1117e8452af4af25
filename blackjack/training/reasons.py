"""Why one play beats another, in one line of the numbers that decide it."""

from collections.abc import Mapping
from functools import cached_property

from blackjack.analysis.dealer import dealer_odds
from blackjack.analysis.shoes import Stock
from blackjack.engine.actions import Action, Stage
from blackjack.engine.cards import ACE, TEN, VALUES, card_of_value
from blackjack.engine.rules import INSURANCE_PAYS, Rules
from blackjack.training.pricing import known_cards
from blackjack.training.situation import Situation

_DEALER_STANDS = 17
_STRONG = 19
_DOING = {
    Action.HIT: "hitting",
    Action.STAND: "standing",
    Action.DOUBLE: "doubling",
    Action.SPLIT: "splitting",
    Action.SURRENDER: "surrender",
    Action.DECLINE: "playing on",
}


def reason(
    rules: Rules,
    situation: Situation,
    stock: Stock,
    evs: Mapping[Action, float],
    better: Action,
    worse: Action,
) -> str:
    odds = _Odds(rules, situation, stock)
    both = {better, worse}
    if situation.stage is Stage.INSURANCE:
        needed = 1 / (INSURANCE_PAYS + 1)
        offer = "even money" if situation.even_money else "insurance"
        return f"The dealer has blackjack {odds.ten:.1%} of the time; {offer} needs {needed:.1%}."
    if Action.SURRENDER in both:
        (other,) = both - {Action.SURRENDER}
        return f"On average, {_compared(evs, other, Action.SURRENDER)}."
    if Action.SPLIT in both:
        (other,) = both - {Action.SPLIT}
        return f"Dealer busts {odds.dealer['bust']:.0%}: {_compared(evs, Action.SPLIT, other)}."
    if better is Action.DOUBLE:
        strong = odds.one_card(_STRONG, 21)
        return f"{odds.dealer_text} of the time, and {strong:.0%} of cards give you {_STRONG}-21."
    if worse is Action.DOUBLE:
        return _against_doubling(odds, better)
    return _for_standing(odds) if better is Action.STAND else _for_hitting(odds)


class _Odds:
    def __init__(self, rules: Rules, situation: Situation, stock: Stock) -> None:
        self.hand = situation.hand
        self._rules, self._situation = rules, situation
        known = known_cards(situation)
        self._left = stock.without(known)
        known.remove(situation.upcard)
        self._dealers = stock.without(known)

    @property
    def ten(self) -> float:
        return self._left.counts[TEN - 1] / self._left.size

    @property
    def busts(self) -> float:
        return self.one_card(22, 31)

    @property
    def dealer_text(self) -> str:
        upcard = self._situation.upcard
        return f"The dealer's {'ace' if upcard == ACE else upcard} busts {self.dealer['bust']:.0%}"

    @cached_property
    def dealer(self) -> dict[str, float]:
        """How the dealer ends, knowing what the peek has told."""
        upcard = self._situation.upcard
        odds = dealer_odds(self._rules, self._dealers)[upcard]
        if self._situation.before_peek or not self._rules.dealer_peeks(upcard):
            return odds
        natural = odds.pop("blackjack")
        return {ending: chance / (1 - natural) for ending, chance in odds.items()}

    def standing_wins(self, ties: bool = False) -> float:
        beaten = range(_DEALER_STANDS, self.hand.total + ties)
        return self.dealer["bust"] + sum(self.dealer[str(total)] for total in beaten)

    def one_card(self, lowest: int, highest: int) -> float:
        """The chance that the next card makes such a total."""
        totals = (self.hand.add(card_of_value(value)).total for value in VALUES)
        cards = zip(totals, self._left.counts, strict=True)
        return sum(n for total, n in cards if lowest <= total <= highest) / self._left.size


def _compared(evs: Mapping[Action, float], first: Action, second: Action) -> str:
    places = 0 if abs(evs[first] - evs[second]) > 0.02 else 1
    one, other = (
        f"{_DOING[play]} {'wins' if evs[play] > 0 else 'loses'} {abs(evs[play]):.{places}%}"
        for play in (first, second)
    )
    return f"{one} of the bet, {other}"


def _against_doubling(odds: _Odds, better: Action) -> str:
    if odds.busts:
        return f"A double's one card busts you {odds.busts:.0%} of the time, at twice the stake."
    if better is Action.STAND:
        spoils = odds.one_card(0, odds.hand.total - 1)
        return (
            f"Standing wins {odds.standing_wins():.0%} of the time, "
            f"and {spoils:.0%} of cards would lower your total."
        )
    weak = odds.one_card(0, _DEALER_STANDS - 1)
    return f"{odds.dealer_text}, and {weak:.0%} of doubles are stuck below {_DEALER_STANDS}."


def _for_standing(odds: _Odds) -> str:
    total = odds.hand.total
    if total < _DEALER_STANDS:
        return f"{odds.dealer_text} of the time, and {odds.busts:.0%} of cards would bust you."
    holds = f"{total} wins or ties {odds.standing_wins(ties=True):.0%} of the time"
    if odds.busts:
        return f"{holds}, and {odds.busts:.0%} of cards would bust you."
    return f"Soft {holds}, and {odds.one_card(0, total - 1):.0%} of cards would lower it."


def _for_hitting(odds: _Odds) -> str:
    stands = f"Standing wins only {odds.standing_wins():.0%} of the time"
    if not odds.busts:
        return f"{stands}, and no card can bust you."
    lowest = max(_DEALER_STANDS, odds.hand.total + 1)
    return f"{stands}, while {odds.one_card(lowest, 21):.0%} of cards give you {lowest}-21."
