"""Showing rounds. A live screen deals card by card in place; any other writes a transcript."""

import time
from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from blackjack.engine import events
from blackjack.engine.cards import DECK_SIZE
from blackjack.engine.events import Event
from blackjack.engine.money import format_chips
from blackjack.engine.table import Table
from blackjack.terminal.card_art import Look
from blackjack.terminal.felt import FELT, RAIL, WIDTH, draw_felt, signed
from blackjack.terminal.scene import Scene
from blackjack.terminal.summary import Summary

_HOME, _ERASE_LINE_END, _ERASE_BELOW = "\x1b[H", "\x1b[K", "\x1b[J"
_SHOE_CELLS = 16
_ROWS_AROUND_FELT = 5
_DEAL_SECONDS = 0.6
_BOT_SECONDS = 0.15
_DEALER_SECONDS = 0.35


class Screen:
    def __init__(self, console: Console, table: Table, summary: Summary, *, live: bool) -> None:
        self._console = console
        self._table = table
        self._summary = summary
        self._look = Look.of(console)
        can_redraw = not (console.is_dumb_terminal or console.legacy_windows)
        self._live = live and console.is_terminal and can_redraw
        self._scene: Scene | None = None
        self._round = 0
        self._notes: list[str] = []

    def note(self, line: str) -> None:
        """Say something now. During a round it stays under the table as that is redrawn."""
        if self._live and self._scene:
            self._notes.append(line)
        # Long unbroken lines, such as a shoe's order, must survive being copied.
        self._console.print(Text(line), soft_wrap=any(len(w) > WIDTH // 2 for w in line.split()))

    def open_round(self, number: int) -> None:
        self._scene, self._round, self._notes = Scene(self._table), number, []
        if self._live:
            # Scroll what is there into the history, so that drawing from the top erases nothing.
            self._console.file.write("\n" * (self._console.height - 1))

    def show(self, happened: Sequence[Event], *, draw: bool = True, paced: bool = True) -> None:
        """Take in these events, and draw the table as they leave it."""
        for event in happened:
            if self._scene:
                self._scene.apply(event)
            if news := self._news(event):
                self.note(news)
            if self._live and paced and (seconds := self._pause(event)):
                self._draw(seconds)
        if self._scene and self._table.in_round:
            view = self._table.view()
            self._scene.turn = view.seat, view.position
        if draw:
            self._draw()
        if not self._table.in_round:
            self._scene = None

    def _news(self, event: Event) -> str | None:
        match event:
            case events.Shuffled(mid_round=True):
                return "The shoe ran out, so the dealer shuffles the discards."
            case events.Shuffled() if not self._table.rules.csm:
                return "The dealer shuffles."
            case events.Rebought(seat, amount):
                return f"{self._table.seats[seat].name} buys {format_chips(amount)} more chips."
            case events.Voided():
                return "No cards are left, so the round is void and every stake is returned."
        return None

    def _pause(self, event: Event) -> float:
        dealing = _DEAL_SECONDS / (2 * len(self._table.seats) + 2)
        match event:
            case events.Dealt(hand=hand) if len(hand.cards) <= 2 and not hand.from_split:
                return dealing
            case events.DealerDealt(hand) if len(hand.cards) == 1:
                return dealing
            case events.DealerDealt() | events.HoleCardTurned():
                return _DEALER_SECONDS
            case events.Dealt():
                return _BOT_SECONDS
        return 0

    def _draw(self, pause: float = 0) -> None:
        if self._scene is None:
            return
        console = self._console
        width = min(WIDTH, console.width)
        height = console.height - _ROWS_AROUND_FELT if console.is_terminal else 0
        felt = draw_felt(self._scene, self._look, width, height)
        lines = [self._top_rail(width), *felt, self._bottom_rail(self._scene, width)]
        if self._look.color:
            for at, line in enumerate(lines):
                line.pad_right(width - line.cell_len)
                line.style = FELT if 0 < at <= len(felt) else RAIL
        else:
            for line in lines:
                line.rstrip()
        if not self._live:
            console.print(Text("\n").join([Text(), *lines]), soft_wrap=True)
        elif not pause or len(lines) < console.height:
            self._redraw(lines, [] if pause else self._notes)
            time.sleep(pause)

    def _redraw(self, lines: list[Text], notes: Sequence[str]) -> None:
        with self._console.capture() as capture:
            self._console.print(Text("\n").join(lines), soft_wrap=True)
        # Erasing each line just before writing it, in one write, avoids flicker.
        rows = "".join(_ERASE_LINE_END + row for row in capture.get().splitlines(keepends=True))
        self._console.file.write(_HOME + rows + _ERASE_BELOW)
        self._console.file.flush()
        self._notes = []
        for line in notes:
            self.note(line)

    def _top_rail(self, width: int) -> Text:
        return self._rail(Text(f"Round {self._round:,}", "bold"), self._shoe_depth(), width)

    def _bottom_rail(self, scene: Scene, width: int) -> Text:
        result = scene.places[self._table.player_seat].result
        # The summary already holds a round that is still being shown card by card.
        early = self._table.round.results if self._table.round and not result else ()
        net = self._summary.net - (early[self._table.player_seat].net if early else 0)
        left = Text.assemble("This round ", signed(result.net)) if result else Text()
        return self._rail(left, Text.assemble("Session ", signed(net)), width)

    def _rail(self, left: Text, right: Text, width: int) -> Text:
        line = " " if self._look.color else self._look.pick("─", "-")
        ends = [Text.assemble(" ", end, " ") if end else end for end in (left, right)]
        middle = line * (width - 4 - ends[0].cell_len - ends[1].cell_len)
        return Text.assemble(line * 2, ends[0], middle, ends[1], line * 2)

    def _shoe_depth(self) -> Text:
        shoe, rules = self._table.shoe, self._table.rules
        if rules.csm:
            return Text("Continuous shuffler")
        full, empty, cut = map(self._look.pick, "█░┃", "#.|")
        left = round(_SHOE_CELLS * len(shoe) / shoe.size)
        cells = full * left + empty * (_SHOE_CELLS - left)
        behind = max(0, round(_SHOE_CELLS * (1 - rules.cut_card / shoe.size)))
        return Text.assemble(
            f"Shoe {cells[:behind]}",
            (cut, "color(203)"),
            f"{cells[behind:]} {len(shoe) / DECK_SIZE:.1f} decks left",
        )
