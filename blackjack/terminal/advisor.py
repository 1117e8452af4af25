"""Basic strategy for a table, derived in the background while the player bets."""

import json
import subprocess
import sys
from contextlib import suppress

from blackjack.analysis.charts import cached_chart, chart_for
from blackjack.engine.actions import Action, Stage
from blackjack.engine.rules import Rules
from blackjack.engine.view import View
from blackjack.strategy.playbook import Playbook
from blackjack.terminal.progress import progress_bar

# A process, not a thread: it cannot slow the prompt, and it can be stopped while it compiles.
_FILL_CACHE = """
import json, sys
sys.path[:], settings = json.loads(sys.argv[1])
from blackjack.analysis.charts import chart_for
from blackjack.engine.rules import Rules
chart_for(Rules().replace(**settings))
"""


class Advisor:
    """Use it in a `with` block. It derives nothing until it is started or asked."""

    def __init__(self, rules: Rules, *, color: bool = True) -> None:
        self._rules = rules
        self._color = color
        self._playbook: Playbook | None = None
        self._worker: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> "Advisor":
        return self

    def __exit__(self, *_: object) -> None:
        if self._worker:
            self._worker.kill()
            self._worker.wait()

    def start(self) -> None:
        """Begin now, because the chart will be wanted soon."""
        if self._worker or self._load():
            return
        task = json.dumps([[str(folder) for folder in sys.path], self._rules.settings()])
        quiet = subprocess.DEVNULL
        with suppress(OSError):  # `playbook` then does the work itself
            self._worker = subprocess.Popen(
                [sys.executable, "-c", _FILL_CACHE, task], stdin=quiet, stdout=quiet, stderr=quiet
            )

    def playbook(self) -> Playbook:
        """Waits if it must, and says why."""
        if playbook := self._load():
            return playbook
        notice = "Working out basic strategy, once for these rules"
        with progress_bar(notice, color=self._color):
            if self._worker:
                self._worker.wait()
            self._playbook = Playbook(chart_for(self._rules))
        return self._playbook

    def decide(self, view: View) -> Action:
        if view.stage is Stage.INSURANCE:  # no chart takes it, so there is nothing to wait for
            return Action.DECLINE
        return self.playbook().decide(view)

    def _load(self) -> Playbook | None:
        if self._playbook is None and (chart := cached_chart(self._rules)):
            self._playbook = Playbook(chart)
        return self._playbook
