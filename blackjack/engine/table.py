"""A table: one shoe and up to seven seats, round after round."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from blackjack.engine.actions import Action
from blackjack.engine.errors import IllegalActionError, InputError
from blackjack.engine.events import Event, Rebought, Shuffled
from blackjack.engine.hand import Box
from blackjack.engine.money import NO_CHIPS, Chips, Limits, format_chips
from blackjack.engine.round import Round
from blackjack.engine.rules import MAX_SEATS, Rules
from blackjack.engine.shoe import Shoe
from blackjack.engine.view import View

Decide = Callable[[View], Action]

BOT_BUY_IN_BETS = 50


@dataclass
class Seat:
    name: str
    bankroll: Chips
    """Its chips as of the last settled round; those now on the table are still in it."""
    bot: Decide | None = None
    """How a bot plays. The table stops and waits at the one seat without this."""
    on_credit: bool = False
    """It may bet chips that it does not have, and bet outside the table's limits."""


def seat_players(player: Seat, seat: int, bots: int, bot: Decide, limits: Limits) -> list[Seat]:
    """The player at `seat`, counted from 0, among bots with bankrolls of their own."""
    if not 0 <= bots < MAX_SEATS:
        raise InputError(f"a table has room for 0 to {MAX_SEATS - 1} bots, not {bots}")
    if not 0 <= seat <= bots:
        raise InputError(
            f"with {bots} bots the seat must be from 1 to {bots + 1}, not {seat + 1}; "
            "choose a lower seat or add bots"
        )
    seats = [Seat(f"Bot {n + 1}", BOT_BUY_IN_BETS * limits.minimum, bot) for n in range(bots)]
    seats.insert(seat, player)
    return seats


class Table:
    """Bots bet the minimum and play by themselves; `deal` and `act` are for the player."""

    def __init__(self, rules: Rules, shoe: Shoe, seats: Sequence[Seat], limits: Limits) -> None:
        players = [number for number, seat in enumerate(seats) if seat.bot is None]
        if len(players) != 1:
            raise InputError("a table needs exactly one seat that is not a bot")
        self.rules = rules
        self.shoe = shoe
        self.seats = tuple(seats)
        self.limits = limits
        self.player_seat = players[0]
        self.round: Round | None = None
        """The round being played, or the last one."""
        self._cut_card = rules.cut_card

    @property
    def player(self) -> Seat:
        return self.seats[self.player_seat]

    @property
    def in_round(self) -> bool:
        """Whether the table is waiting for the player's decision."""
        return self.round is not None and not self.round.is_over

    @property
    def is_broke(self) -> bool:
        return not self.player.on_credit and self.player.bankroll < self.limits.minimum

    def view(self) -> View:
        return self._current().view()

    def prepare(self) -> tuple[Event, ...]:
        """Shuffle if it is time. Call it before a bet is chosen from `shoe.seen`."""
        if self.in_round:
            raise IllegalActionError("cannot deal: finish this round first")
        return (Shuffled(),) if self.shoe.prepare(self._cut_card) else ()

    def deal(self, bet: Chips) -> tuple[Event, ...]:
        """Start a round, and play on to the player's first decision or to the end."""
        if not self.player.on_credit:
            bet = self.limits.parse_bet(bet, self.player.bankroll)
        elif bet < NO_CHIPS:
            raise InputError(f"the bet cannot be negative, as {format_chips(bet)} is")
        opening = (*self.prepare(), *self._top_up_bots())
        boxes = [
            Box(self.limits.minimum if seat.bot else bet, None if seat.on_credit else seat.bankroll)
            for seat in self.seats
        ]
        self.round = Round(self.rules, self.shoe, boxes)
        return (*opening, *self._play_on(0))

    def act(self, action: Action, insurance: Chips | None = None) -> tuple[Event, ...]:
        """Make the player's decision, and play on to the next one or to the end."""
        first_event = len(self._current().events)
        self._current().act(action, insurance)
        return self._play_on(first_event)

    def _current(self) -> Round:
        if self.round is None:
            raise IllegalActionError("no cards are dealt yet; place a bet first")
        return self.round

    def _top_up_bots(self) -> list[Event]:
        # A bot that left would move the other seats, so it buys in again.
        bought: list[Event] = []
        for number, seat in enumerate(self.seats):
            if seat.bot and not seat.on_credit and seat.bankroll < self.limits.minimum:
                amount = BOT_BUY_IN_BETS * self.limits.minimum
                seat.bankroll += amount
                bought.append(Rebought(number, amount))
        return bought

    def _play_on(self, first_event: int) -> tuple[Event, ...]:
        current = self._current()
        while not current.is_over and (bot := self.seats[current.seat].bot):
            current.act(bot(current.view()))
        if current.is_over:
            for seat, result in zip(self.seats, current.results, strict=True):
                seat.bankroll += result.net
        return tuple(current.events[first_event:])
