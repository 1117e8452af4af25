"""Players' names, and when two of them mean one player."""

import unicodedata

from blackjack.engine.errors import InputError, quoted

MAX_NAME_LENGTH = 100

# These reverse the text that follows them, amounts included.
_DIRECTION_MARKS = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


def parse_player_name(text: str) -> str:
    """Any text in any script, with its spaces tidied."""
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"a name needs 1 to {MAX_NAME_LENGTH} characters, not {quoted(text)}")
    if any(map(_is_control, name)):
        raise InputError(f"a name cannot hold control characters, as {quoted(text)} does")
    return name


def name_key(name: str) -> str:
    """The same for `Ann` and `ann`, and for both spellings of an accent."""
    return unicodedata.normalize("NFD", name).casefold()


def _is_control(character: str) -> bool:
    return (
        unicodedata.category(character) in ("Cc", "Cs")
        or unicodedata.bidirectional(character) in _DIRECTION_MARKS
    )
