"""A scene laid out as lines of text: the dealer, then each seat in the order of play."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rich.text import Text

from blackjack.engine.actions import Action
from blackjack.engine.hand import Hand
from blackjack.engine.money import Chips, format_chips
from blackjack.engine.settlement import Outcome
from blackjack.terminal.card_art import Face, Look, total_text
from blackjack.terminal.scene import Place, Scene, Spot

WIDTH = 80
FELT = "color(231) on color(22)"
RAIL = "color(223) on color(58)"

_GOLD = "bold color(220)"
_FAINT = "color(151)"
_WON = "bold color(120)"
_LOST = "bold color(217)"
_LEAST_CARD_WIDTH = 9
_PAST = {
    Action.HIT: "hit",
    Action.STAND: "stands",
    Action.DOUBLE: "doubled",
    Action.SPLIT: "split",
    Action.SURRENDER: "surrendered",
}


@dataclass
class _Row:
    name: str = ""
    chips: str = ""
    bet: str = ""
    faces: Sequence[Face] = ()
    total: str = ""
    verdict: Text = field(default_factory=Text)
    style: str = ""
    has_turn: bool = False
    large: bool = False


def draw_felt(scene: Scene, look: Look, width: int, height: int) -> list[Text]:
    """The dealer's and the player's cards are large for as long as the height allows."""
    dealer = _dealer_row(scene)
    seats = [row for seat in range(len(scene.places)) for row in _seat_rows(scene, seat)]
    heads = _Row("", "chips", "bet", style=_FAINT)
    rows = [dealer, heads, *seats]
    mine = [row for row in seats if row.large]
    for shrink in ([], [row for row in mine if not row.has_turn], mine, [dealer]):
        for row in shrink:
            row.large = False
        lines = list(_lay_out(rows, look, width))
        if len(lines) <= height:
            break
    return lines


def signed(amount: Chips, words: str = "") -> Text:
    style = _WON if amount > 0 else _LOST if amount < 0 else ""
    return Text(f"{words} {format_chips(amount, signed=True)}".strip(), style)


def _dealer_row(scene: Scene) -> _Row:
    hand = scene.dealer
    faces = [*hand.cards, *([None] if scene.hole_card_down else [])]
    verdict = _standing(hand)
    if scene.peeked and scene.hole_card_down:
        verdict = Text("peeked", _FAINT)
    total = total_text(hand) if len(hand.cards) > 1 else ""
    return _Row("Dealer", faces=faces, total=total, verdict=verdict, style="bold", large=True)


def _seat_rows(scene: Scene, seat: int) -> Iterator[_Row]:
    place = scene.places[seat]
    number = f"{seat + 1} " if len(scene.places) > 1 else ""
    style = _GOLD if place.is_player else ""
    for position, spot in enumerate(place.spots):
        yield _Row(
            f"{' ' * len(number)}hand {position + 1}" if position else number + place.name,
            "" if position else format_chips(place.chips),
            format_chips(place.bet * spot.hand.bets),
            spot.hand.cards,
            total_text(spot.hand),
            _verdict(place, position, spot),
            style,
            has_turn=scene.turn == (seat, position),
            large=place.is_player,
        )
    if place.insurance:
        words = "even money" if place.even_money else "insurance"
        verdict = signed(place.result.insurance, words) if place.result else Text(words, _FAINT)
        yield _Row(bet=format_chips(place.insurance), verdict=verdict, style=style)


def _verdict(place: Place, position: int, spot: Spot) -> Text:
    if place.result is None:
        last = _PAST[spot.plays[-1]] if spot.plays else ""
        return _standing(spot.hand) or Text(last, _FAINT)
    outcome, net = place.result.hands[position]
    if outcome in (Outcome.PUSH, Outcome.RETURNED):
        return Text(outcome.value)
    return signed(net, outcome.value)


def _standing(hand: Hand) -> Text:
    if hand.is_natural:
        return Text("blackjack", _GOLD)
    return Text("bust", _LOST) if hand.is_bust else Text()


def _lay_out(rows: Sequence[_Row], look: Look, width: int) -> Iterator[Text]:
    name = max(8, *(len(row.name) for row in rows))
    chips = max(7, *(len(row.chips) for row in rows))
    bet = max(4, *(len(row.bet) for row in rows))
    verdict = max(15, *(len(row.verdict) for row in rows))
    fixed = name + bet + verdict + len(" >     soft 17  ") + 1
    # Where huge amounts or a narrow window leave no room for cards, the bankrolls give way.
    chips = chips if width - fixed - chips >= _LEAST_CARD_WIDTH else 0
    room = max(_LEAST_CARD_WIDTH, width - fixed - chips)
    spaced = False
    for number, row in enumerate(rows):
        cards = (look.large if row.large else look.small)(row.faces, room) or [Text()]
        # In colour a card has no outline, so it needs felt around it.
        padded = look.color and row.large
        if padded and not spaced and number != 2:
            yield Text()
        marker = look.pick("▶", ">") if row.has_turn else " "
        stake = f"{row.chips if chips else '':>{chips}} {row.bet:>{bet}}"
        label = f" {marker} {row.name:<{name}}{stake}  "
        for at, line in enumerate(cards):
            if at == (len(cards) // 2 if row.large else 0):
                gap = " " * (room - line.cell_len)
                total = f" {row.total:>7}  "
                yield Text.assemble((label, row.style), line, gap, (total, "bold"), row.verdict)
            else:
                yield Text.assemble(" " * len(label), line)
        spaced = padded and number > 0
        if spaced:
            yield Text()
    if look.color and not spaced:
        yield Text()
