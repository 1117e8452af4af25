"""What `plan` prints, for people and for scripts."""

from itertools import zip_longest

from blackjack.cli.columns import columns
from blackjack.counting.outlook import Outlook
from blackjack.files.indices_file import counter_as_dict, indices_as_dict
from blackjack.reports import plan_text
from blackjack.strategy.count import Counter

_FIGURES = (
    "win_per_hour",
    "sd_per_hour",
    "score",
    "n0",
    "risk_of_ruin",
    "trip_risk_of_ruin",
    "bankroll_needed",
    "trip_bankroll_needed",
    "chance_ahead",
)


def plan_as_json(outlook: Outlook) -> dict[str, object]:
    plan, playbook = outlook.plan, outlook.plan.playbook
    result: dict[str, object] = {
        # The first entry also covers every count below it.
        "ramp": [
            {"count": (band.highest or 0) if band.lowest is None else band.lowest, "bet": band.bet}
            for band in outlook.bands
        ],
        "sit_out_below": playbook.ramp.sit_out_below,
        "verdict": outlook.verdict.value,
    }
    for name in _FIGURES:
        result[name], result[f"{name}_se"] = getattr(outlook, name) or (None, None)
    return result | {
        "average_bet": outlook.average_bet,
        "bankroll": plan.bankroll,
        "min_bet": plan.limits.minimum,
        "max_bet": plan.limits.maximum,
        "rounds_per_hour": plan.rounds_per_hour,
        "bots": plan.bots,
        "seat": plan.seat,
        "hours": outlook.hours,
        "risk": outlook.risk,
        **counter_as_dict(playbook.counter or Counter()),
        "indices": indices_as_dict(playbook.indices),
        "rounds": outlook.run.rounds,
        "seed": outlook.run.seed,
        "kept_run": outlook.was_kept,
        "warnings": plan_text.warnings(outlook),
    }


def plan_lines(outlook: Outlook) -> list[str]:
    rules, playbook = outlook.plan.rules, outlook.plan.playbook
    counter = playbook.counter or Counter()
    heading = (plan_text.count_name(counter).capitalize(), "Bet", "Rounds", "Edge")
    ramp = [heading, *map(plan_text.band_row, outlook.bands)]
    notes = [plan_text.describe_run(outlook)]
    if outlook.was_kept:
        notes.append("The run was kept from earlier; another --seed makes a new one.")
    if not outlook.is_fitted:
        notes.append("The ramp is as given. Without --ramp, --spread finds the best one.")
    warnings = plan_text.warnings(outlook)
    return [
        f"Plan for {plan_text.describe_game(rules)}",
        plan_text.describe_count(counter, rules),
        plan_text.describe_money(outlook),
        "",
        plan_text.describe_insurance(playbook.indices),
        *_index_lines(outlook, counter),
        "",
        *columns(ramp, "<>><"),
        "",
        *columns(plan_text.figures(outlook), "<<"),
        "",
        *([*warnings, ""] if warnings else []),
        *notes,
    ]


def _index_lines(outlook: Outlook, counter: Counter) -> list[str]:
    """In two columns, so that the usual plan fits a screen."""
    indices = outlook.plan.playbook.indices
    rows = [plan_text.index_row(play, counter) for play in indices.plays]
    if not rows:
        return []
    cells = [(spot, index, f"{above} / {below}") for spot, index, above, below in rows]
    half = (len(cells) + 1) // 2
    pairs = zip_longest(cells[:half], cells[half:], fillvalue=("", "", ""))
    heading = ("Hand", "Index", "At or above / below")
    table = [(*left, "", *right) for left, right in [(heading, heading), *pairs]]
    return ["", *columns(table, "<><<<><"), *plan_text.index_notes(indices, counter)]
