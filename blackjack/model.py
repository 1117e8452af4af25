"""The game as a decision process: states, actions and rewards. A thin face on the engine.

`python -i -m blackjack.model` opens a console with these names loaded.
"""

import secrets
from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import Any

from blackjack.engine.actions import Action, Stage
from blackjack.engine.cards import Card, card_of_value, count_values, parse_cards, value_name
from blackjack.engine.errors import BlackjackError, IllegalActionError, InputError, quoted
from blackjack.engine.hand import Box, Hand
from blackjack.engine.money import Chips
from blackjack.engine.parsing import parse_whole
from blackjack.engine.round import Round
from blackjack.engine.rules import Rules
from blackjack.engine.shoe import DEALER, Shoe, make_shuffler
from blackjack.files.rules_file import RulesLike, as_rules

__all__ = [
    "AbstractBJGameState",
    "BJAction",
    "BJCard",
    "BJDeck",
    "BJEndOfGameState",
    "BJGameState",
    "BJHand",
    "BJHandState",
    "BJStage",
    "Blackjack",
]

MAX_MODEL_DECKS = 10_000


class _Terse(Enum):
    """An enum that prints the way that it is typed."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    __str__ = __repr__


class BJCard(_Terse, IntEnum):
    """A card's value. Tens and faces are not told apart."""

    R_A, R_2, R_3, R_4, R_5, R_6, R_7, R_8, R_9, R_10 = range(1, 11)


class BJStage(_Terse):
    """Where a round stands."""

    BEFORE_CHECKING_NATURAL = auto()  # early surrender or insurance is on offer
    AFTER_CHECKING_NATURAL = auto()  # the first play, on the two cards dealt
    DEALING_PLAYER = auto()  # every play after a hit or a split
    END_OF_ROUND = auto()


class BJAction(_Terse):
    """A play, or an answer to an offer, which `NO_ACTION` declines."""

    HIT = Action.HIT
    STAND = Action.STAND
    DOUBLE_DOWN = Action.DOUBLE
    SPLIT = Action.SPLIT
    SURRENDER = Action.SURRENDER
    INSURANCE = Action.INSURE
    NO_ACTION = Action.DECLINE


class BJHand:
    """Cards, given as `BJCard`s or as the values 1 to 10."""

    def __init__(self, *cards: int) -> None:
        self._hand = Hand.of(*map(_engine_card, cards))

    @property
    def cards(self) -> list[BJCard]:
        return list(_faces(self._hand))

    def add(self, card: int) -> "BJHand":
        """Put a card in this hand, and return the hand."""
        self._hand = self._hand.add(_engine_card(card))
        return self

    def is_pair(self) -> bool:
        return self._hand.pair is not None

    def is_soft(self) -> bool:
        return self._hand.soft

    def is_blackjack(self) -> bool:
        return self._hand.is_natural

    def get_value(self) -> int:
        """The total with aces as one."""
        return sum(self._hand.values)

    def get_soft_value(self) -> int:
        """The best total."""
        return self._hand.total

    def __len__(self) -> int:
        return len(self._hand.cards)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BJHand) and self._hand == other._hand

    def __repr__(self) -> str:
        return f"BJHand({', '.join(map(repr, self.cards))})"


class BJHandState(_Terse):
    """Hard and soft totals, and pairs by their total. A,A is `S12`, as no other hand is."""

    BUSTED, BJ = range(2)
    H4, H5, H6, H7, H8, H9, H10, H11, H12 = range(104, 113)
    H13, H14, H15, H16, H17, H18, H19, H20, H21 = range(113, 122)
    S12, S13, S14, S15, S16, S17, S18, S19, S20, S21 = range(212, 222)
    P4, P6, P8, P10, P12, P14, P16, P18, P20 = range(304, 322, 2)

    @staticmethod
    def of(hand: BJHand) -> "BJHandState":
        if len(hand) < 2:
            raise InputError("a hand has a state once it holds two cards; add another")
        return _hand_state(hand._hand, as_pair=True)


class _InOrder:
    """A shuffler that leaves the cards as they are."""

    def shuffle(self, cards: list[Any], /) -> None:
        pass

    def randrange(self, stop: int, /) -> int:
        return 0


class BJDeck:
    """A shoe. With `reshuffle=False` it deals A, 2, ..., 10, J, Q, K over and over."""

    def __init__(self, num_decks: int = 6, reshuffle: bool = True, seed: int | None = None) -> None:
        self._decks = parse_whole(num_decks, "num_decks", 1, MAX_MODEL_DECKS)
        self._reshuffle = reshuffle
        self._open(seed)

    @staticmethod
    def stacked(cards: str | list[BJCard]) -> "BJDeck":
        """Exactly these cards, in dealing order, such as `"T,6,6,T,5"`."""
        order = parse_cards(cards) if isinstance(cards, str) else map(_engine_card, cards)
        deck = BJDeck(1, reshuffle=False)
        deck._fill(Shoe.stacked(order, shuffler=_InOrder()))
        return deck

    def draw(self) -> BJCard:
        """The next card. An empty deck is shuffled again, unless it is kept in order."""
        if not self and not (self._reshuffle and self._shoe.shuffle_discards()):
            raise BlackjackError("the deck is empty; make a new one, or use reshuffle=True")
        card = self._shoe.draw(DEALER)
        self._shoe.discard([card])
        return BJCard(card.value)

    def num_card_drawn(self, card: int) -> int:
        """How many of this value are out of the deck, a face-down hole card included."""
        place = _engine_card(card).value - 1
        return self._full[place] - count_values(self._shoe.undealt)[place]

    def __len__(self) -> int:
        """The number of cards left."""
        return len(self._shoe)

    def __repr__(self) -> str:
        return f"<BJDeck: {len(self)} of {self._shoe.size} cards left>"

    def _open(self, seed: int | None) -> None:
        # Always seeded: the system's source has no state, so a game could not be copied.
        shuffler = make_shuffler(secrets.randbits(256) if seed is None else seed)
        shoe = Shoe(self._decks, shuffler if self._reshuffle else _InOrder())
        shoe.shuffle()
        self._fill(shoe)

    def _fill(self, shoe: Shoe) -> None:
        self._shoe, self._full = shoe, count_values(shoe.undealt)

    def _prepare(self, rules: Rules) -> Shoe:
        size = self._shoe.size
        cut_card = 1 if rules.csm else max(1, round(rules.penetration * size))
        self._shoe.prepare(cut_card if self._reshuffle else size)
        return self._shoe


@dataclass(frozen=True, repr=False)
class AbstractBJGameState(ABC):
    """What the player can see. It never holds a hole card that is face down."""

    stage: BJStage
    hands: tuple[tuple[BJCard, ...], ...]
    dealer_cards: tuple[BJCard, ...]

    @property
    def upcard(self) -> BJCard:
        return self.dealer_cards[0]

    @abstractmethod
    def _describe(self) -> str: ...

    def __repr__(self) -> str:
        hands = " | ".join(map(_spell, self.hands))
        return f"<{self.stage.name}: {hands} v {_spell(self.dealer_cards)}; {self._describe()}>"


@dataclass(frozen=True, repr=False)
class BJGameState(AbstractBJGameState):
    """A decision, about `hands[hand_index]`."""

    hand_index: int
    hand_state: BJHandState
    """A pair that may not be split goes by its total, and a split hand is never `BJ`."""
    legal_actions: tuple[BJAction, ...]
    insured: bool

    @property
    def hand(self) -> BJHand:
        """A copy, so adding to it changes nothing here."""
        return BJHand(*self.hands[self.hand_index])

    def _describe(self) -> str:
        which = f"hand {self.hand_index + 1} is " if len(self.hands) > 1 else ""
        return f"{which}{self.hand_state.name}{', insured' if self.insured else ''}"


@dataclass(frozen=True, repr=False)
class BJEndOfGameState(AbstractBJGameState):
    outcomes: tuple[str, ...]
    """For each hand: `win`, `lose`, `push`, `bust`, `blackjack`, `surrender`, ..."""
    reward: float
    """The round's net in bets, insurance included."""

    def _describe(self) -> str:
        return f"{', '.join(self.outcomes)}; reward {self.reward:+g}"


class Blackjack:
    """One player, betting one unit on credit. A given deck overrides `rules.decks`."""

    def __init__(
        self, rules: RulesLike | None = None, seed: int | None = None, deck: BJDeck | None = None
    ) -> None:
        self.rules = as_rules(rules or "vegas")
        if deck is not None and deck._reshuffle and seed is not None:
            deck._open(seed)
        self.deck = BJDeck(self.rules.real_decks("the model"), seed=seed) if deck is None else deck
        self._round: Round | None = None
        self._ended = True

    def new_round(self) -> AbstractBJGameState:
        """Deal. A round still in play is stood out first, so its cards reach the discards."""
        while self._round and not self._round.is_over:
            self._round.act(Action.STAND if self._round.stage is Stage.PLAY else Action.DECLINE)
        dealt = Round(self.rules, self.deck._prepare(self.rules), [Box(Chips(1))])
        if len(dealt.view().hand.cards) < 2:
            raise BlackjackError("the deck has too few cards to deal a round; stack more")
        self._round, self._ended = dealt, False
        return self.get_game_state()

    def is_round_ended(self) -> bool:
        return self._ended

    def get_legal_actions(self) -> list[BJAction]:
        if self._ended:
            return []
        # A round decided on the deal still needs a step to deliver its reward.
        return [BJAction(action) for action in self._current().legal] or [BJAction.STAND]

    def take_action(self, action: BJAction) -> tuple[AbstractBJGameState, float]:
        """The next state and the reward, which is 0 until the round ends."""
        legal = self.get_legal_actions()
        if action not in legal:
            names = ", ".join(choice.name for choice in legal) or "none; call new_round()"
            name = action.name if isinstance(action, BJAction) else quoted(action)
            raise IllegalActionError(f"{name} is not legal now; the legal actions are {names}")
        current = self._current()
        if not current.is_over:
            current.act(action.value)
        self._ended = current.is_over
        state = self.get_game_state()
        return state, state.reward if isinstance(state, BJEndOfGameState) else 0.0

    def get_game_state(self) -> AbstractBJGameState:
        view = self._current().view()
        hands, dealer = tuple(map(_faces, view.box.hands)), _faces(view.dealer)
        if self._ended:
            result = self._current().results[0]
            outcomes = tuple(str(hand.outcome) for hand in result.hands)
            net = float(result.net)
            return BJEndOfGameState(BJStage.END_OF_ROUND, hands, dealer, outcomes, net)
        if view.stage in (Stage.EARLY_SURRENDER, Stage.INSURANCE):
            stage = BJStage.BEFORE_CHECKING_NATURAL
        elif len(hands) == 1 and len(hands[0]) == 2:
            stage = BJStage.AFTER_CHECKING_NATURAL
        else:
            stage = BJStage.DEALING_PLAYER
        state = _hand_state(view.hand, view.stage is not Stage.PLAY or Action.SPLIT in view.legal)
        legal, insured = tuple(self.get_legal_actions()), bool(view.box.insurance)
        return BJGameState(stage, hands, dealer, view.position, state, legal, insured)

    def get_cards_seen(self) -> dict[BJCard, int]:
        """The cards shown since the shuffle, as of this round: what a counter goes by."""
        return dict(zip(BJCard, self._current().view().seen, strict=True))

    def _current(self) -> Round:
        if self._round is None:
            raise IllegalActionError("no cards are dealt yet; call new_round()")
        return self._round


def _engine_card(card: int) -> Card:
    try:
        return card_of_value(BJCard(card))
    except ValueError:
        raise InputError(f"{quoted(card)} is not a card; use a BJCard, or 1 to 10") from None


def _faces(hand: Hand) -> tuple[BJCard, ...]:
    return tuple(map(BJCard, hand.values))


def _spell(cards: tuple[BJCard, ...]) -> str:
    return ",".join(map(value_name, cards))


def _hand_state(hand: Hand, as_pair: bool) -> BJHandState:
    if hand.is_bust or hand.is_natural:
        return BJHandState.BUSTED if hand.is_bust else BJHandState.BJ
    if as_pair and hand.pair and not hand.soft:
        return BJHandState[f"P{2 * hand.pair}"]
    return BJHandState[f"{'S' if hand.soft else 'H'}{hand.total}"]


if __name__ == "__main__":
    # Run as a script, this file is a second copy: the console gets the importable classes.
    from blackjack import model

    globals().update({name: getattr(model, name) for name in __all__})
    print("Try: game = Blackjack(seed=1); game.new_round(); game.take_action(BJAction.STAND)")
