"""The errors that front ends turn into one line for the user."""


class BlackjackError(Exception):
    """A failure whose message names the cause and the fix. The command exits with 1."""


class InputError(BlackjackError, ValueError):
    """A flag, card, amount or file that cannot be used. The command exits with 2."""


class IllegalActionError(BlackjackError, ValueError):
    """A play that the rules or the player's chips do not allow. Nothing has changed."""


def internal_error(error: BaseException) -> str:
    return f"internal error ({error!r}); BLACKJACK_DEBUG=1 shows where"


def quoted(value: object, limit: int = 40) -> str:
    """A user's value, made short and printable enough for a one-line message."""
    try:
        text = str(value)
    except ValueError:  # Python refuses to print integers of thousands of digits
        text = "a huge number"
    return repr(text if len(text) <= limit else text[:limit] + "...")
