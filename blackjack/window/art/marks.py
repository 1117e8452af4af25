"""Suits and ranks as SVG, so that cards look the same whatever fonts are installed."""

_SUITS = {
    "s": "M0-50C10-30 44-12 44 13C44 36 15 41 4 23C5 36 9 44 18 50H-18C-9 44-5 36-4 23"
    "C-15 41-44 36-44 13C-44-12-10-30 0-50Z",
    "h": "M0 48C-10 28-46 4-46-22C-46-52-8-55 0-26C8-55 46-52 46-22C46 4 10 28 0 48Z",
    "d": "M0-52Q17-23 40 0Q17 23 0 52Q-17 23-40 0Q-17-23 0-52Z",
    "c": "M0-50C22-50 30-24 13-8C28-17 48-8 48 12C48 36 16 43 4 20C4 35 9 44 18 50H-18"
    "C-9 44-4 35-4 20C-16 43-48 36-48 12C-48-8-28-17-13-8C-30-24-22-50 0-50Z",
}
# Strokes in a box of 60 by 90.
_RANKS = {
    "A": "M1 90L30 0L59 90M11 63H49",
    "2": "M5 22C6-7 55-8 55 23C55 48 8 58 5 90H57",
    "3": "M7 0H53L25 35C66 31 66 91 29 91C17 91 8 86 4 77",
    "4": "M45 90V0L1 65H61",
    "5": "M52 0H12L7 42C26 25 57 33 56 61C55 96 13 98 4 77",
    "6": "M48 3C20-8 4 18 4 58C4 102 56 101 56 61C56 27 11 25 4 58",
    "7": "M4 0H56C38 28 26 56 24 90",
    "8": "M30 41C0 39 0-1 30-1C60-1 60 39 30 41C-5 43-5 91 30 91C65 91 65 43 30 41Z",
    "9": "M12 87C40 98 56 72 56 32C56-12 4-11 4 29C4 63 49 65 56 32",
    "T": "M0 0V90M25 22C25-8 62-8 62 22V68C62 98 25 98 25 68Z",
    "J": "M27 0H59M46 0V64C46 99 4 99 4 68",
    "Q": "M3 28C3-11 55-11 55 28V62C55 101 3 101 3 62ZM31 64L61 96",
    "K": "M7 0V90M54 0L7 57M25 37L57 90",
}


def ink(suit: str) -> str:
    return "#c41e2f" if suit in "hd" else "#171b24"


def pip(suit: str, x: float, y: float, size: float, color: str | None = None) -> str:
    return (
        f'<path transform="translate({x} {y}) scale({size / 100})" d="{_SUITS[suit]}" '
        f'fill="{color or ink(suit)}" stroke="none"/>'
    )


def rank_mark(rank: str, x: float, y: float, height: float, color: str) -> str:
    return (
        f'<path transform="translate({x} {y}) scale({height / 90}) translate(-30 -45)" '
        f'd="{_RANKS[rank]}" fill="none" stroke="{color}" stroke-width="15" '
        'stroke-linecap="round" stroke-linejoin="round"/>'
    )


def two_way(drawing: str) -> str:
    """The drawing, and its twin upside down."""
    return f'{drawing}<g transform="rotate(180)">{drawing}</g>'


def mirrored(drawing: str) -> str:
    return f'{drawing}<g transform="scale(-1 1)">{drawing}</g>'
