"""A plan's plots. Each fills the axes that it is given, on a sheet or in a window."""

from typing import TYPE_CHECKING

from blackjack.counting.outlook import Outlook
from blackjack.reports.plan_text import count_name, signed
from blackjack.strategy.count import Counter

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BLUE, _RED, _GREY = "#1f5fa8", "#b3261e", "#666666"
_FAN_POINTS = 60
_FANS = ((0.05, 0.15), (0.25, 0.3))
"""The share of players below each band, and its opacity."""
_RAREST_COUNT = 0.002


def draw_fan(axes: "Axes", outlook: Outlook, *, font_size: float = 9) -> None:
    """Where the bankroll is likely to be through the trip. A player who goes broke stays at 0."""
    # The fan opens as a square root, so early times get more points.
    hours = [outlook.hours * (point / _FAN_POINTS) ** 2 for point in range(_FAN_POINTS + 1)]
    for tail, opacity in _FANS:
        low, high = (outlook.bankroll_after(hours, share) for share in (tail, 1 - tail))
        label = f"{1 - 2 * tail:.0%} of trips"
        axes.fill_between(hours, low, high, color=_BLUE, alpha=opacity, linewidth=0, label=label)
    axes.plot(hours, outlook.bankroll_after(hours, 0.5), color=_BLUE, label="median")
    axes.axhline(float(outlook.plan.bankroll), color=_GREY, linewidth=0.8, linestyle="--")
    axes.set_xlim(0, outlook.hours)
    axes.set_ylim(bottom=max(0, axes.get_ylim()[0]))
    axes.yaxis.set_major_formatter("{x:,.10g}")
    axes.legend(loc="upper left", fontsize=font_size, frameon=False)
    _label(axes, "Hours played", "Bankroll", font_size)


def draw_ramp(axes: "Axes", outlook: Outlook, *, font_size: float = 9) -> None:
    """The bet at each count that is at all common: red where the house has the edge."""
    plan, rows = outlook.plan, outlook.run.by_count
    common = [row for row in rows if row.frequency >= _RAREST_COUNT] or rows
    counts = [row.true_count for row in common]
    bets = [float(plan.playbook.ramp.units(count) * plan.limits.minimum) for count in counts]
    axes.bar(counts, bets, color=[_BLUE if row.ev > 0 else _RED for row in common])
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    axes.xaxis.set_major_formatter(lambda count, _: signed(round(count)))
    _label(axes, count_name(plan.playbook.counter or Counter()).capitalize(), "Bet", font_size)


def _label(axes: "Axes", across: str, up: str, font_size: float) -> None:
    axes.set_xlabel(across, size=font_size)
    axes.set_ylabel(up, size=font_size)
    axes.tick_params(labelsize=font_size)
    axes.spines[["top", "right"]].set_visible(False)
