"""A table's rules in words."""

from blackjack.engine.cards import DECK_SIZE
from blackjack.engine.rules import INSURANCE_PAYS, PRESETS, Doubling, Rules, Surrender, format_odds

_SURRENDER = {
    Surrender.NONE: "No surrender",
    Surrender.LATE: "Late surrender: a dealer blackjack still takes the whole bet",
    Surrender.EARLY: "Early surrender: half the bet is saved even from a dealer blackjack",
    Surrender.EARLY_TEN: "Early surrender, but not against an ace",
}
_SURRENDER_CODE = {Surrender.LATE: "LS", Surrender.EARLY: "ES", Surrender.EARLY_TEN: "ES10"}
_DOUBLING = {
    Doubling.ANY: "Double on any two cards",
    Doubling.NINE_TO_ELEVEN: "Double on hard 9, 10 or 11 only",
    Doubling.TEN_OR_ELEVEN: "Double on hard 10 or 11 only",
    Doubling.NONE: "No doubling",
}


def preset_name(rules: Rules) -> str | None:
    return next((name for name, preset in PRESETS.items() if preset == rules), None)


def summarize(rules: Rules) -> str:
    """One line in players' shorthand, such as `6 decks, H17, DAS, LS, 3:2`."""
    parts = [
        _decks(rules),
        "H17" if rules.h17 else "S17",
        "" if rules.peek else "no peek (OBO)" if rules.obo else "no peek",
        {Doubling.ANY: "", Doubling.NONE: "no double"}.get(rules.double, f"D{rules.double}"),
        "DAS" if rules.das else "no DAS",
        {4: "", 1: "no split"}.get(rules.max_hands, f"SP{rules.max_hands}"),
        "RSA" if rules.rsa else "",
        "HSA" if rules.hit_split_aces else "",
        _SURRENDER_CODE.get(rules.surrender, ""),
        format_odds(rules.blackjack_pays),
        f"777 {format_odds(rules.triple_seven)}" if rules.triple_seven else "",
        "CSM" if rules.csm else "",
    ]
    return ", ".join(filter(None, parts))


def explain(rules: Rules) -> list[str]:
    """Every rule that applies, a sentence each."""
    lines = [
        _shoe(rules),
        f"Blackjack pays {format_odds(rules.blackjack_pays)}",
        "Dealer hits soft 17" if rules.h17 else "Dealer stands on soft 17",
        _hole_card(rules),
        _DOUBLING[rules.double],
        *_splits(rules),
        _SURRENDER[rules.surrender],
        f"Insurance pays {INSURANCE_PAYS}:1" if rules.insurance else "No insurance",
    ]
    if rules.triple_seven:
        lines.append(f"7-7-7 in an unsplit hand wins {format_odds(rules.triple_seven)} at once")
    return lines


def _decks(rules: Rules) -> str:
    return {None: "infinite deck", 1: "1 deck"}.get(rules.decks, f"{rules.decks} decks")


def _shoe(rules: Rules) -> str:
    if rules.decks is None:
        return "Infinite deck: every rank always comes at 1/13"
    if rules.csm:
        return f"{_decks(rules)}, shuffled after every round"
    return (
        f"{_decks(rules)}, shuffled once {rules.cut_card} of {rules.decks * DECK_SIZE} cards "
        f"({float(rules.penetration):.0%}) are dealt"
    )


def _hole_card(rules: Rules) -> str:
    if rules.peek:
        return "Dealer peeks for blackjack under an ace or a ten"
    lost = "only the original bet" if rules.obo else "doubles and splits too"
    return f"No hole card: a dealer blackjack takes {lost}"


def _splits(rules: Rules) -> list[str]:
    if rules.max_hands == 1:
        return ["No splitting"]
    lines = [f"Split any two cards of equal value, up to {rules.max_hands} hands"]
    if rules.double is not Doubling.NONE:
        lines.append("Double after a split" if rules.das else "No double after a split")
    aces = "Split aces play on" if rules.hit_split_aces else "Split aces get one card each"
    again = "may" if rules.rsa and rules.max_hands > 2 else "may not"
    return [*lines, f"{aces}, and {again} be split again"]
