"""Many tables, stepped by one compiled call. `gymnasium.make_vec` gives this."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from blackjack.engine.errors import InputError
from blackjack.engine.parsing import parse_whole
from blackjack.learning import kernels
from blackjack.learning.kernels import Array
from blackjack.learning.options import Options

MAX_ENVS = 2**20


class TableVectorEnv(VectorEnv[Array, Array, Array]):
    """Table `i` plays exactly as a single environment does when seeded with `seed + i`."""

    metadata = {"render_modes": ["ansi"], "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        self.num_envs = parse_whole(num_envs, "num_envs", 1, MAX_ENVS)
        self._options = Options(**options)
        self._mode = AutoresetMode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self._mode}
        self.rules = self._options.rules
        self.render_mode = self._options.render_mode
        if self.render_mode == "human":
            raise InputError('many tables cannot share one screen; use render_mode="ansi"')
        self.single_observation_space = self._options.observation_space()
        self.single_action_space = Discrete(self._options.action_count)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._shape = (self.num_envs, *self.single_observation_space.shape)
        self._tables: Array | None = None

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        """Start a round at every table, or at those in `options["reset_mask"]`."""
        options = options or {}
        begin = self._one_each(options.get("reset_mask", self._all(True)), "reset_mask", "b").copy()
        if seed is None or isinstance(seed, int | np.integer):
            super().reset(seed=None if seed is None else int(seed))
            seed = [None if seed is None else int(seed) + i for i in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise InputError(f"give one seed, or one for each of the {self.num_envs} tables")
        if self._tables is None:
            self._tables = self._options.open([self.np_random] * self.num_envs, {})
            begin[:] = True
        fresh = [
            i for i in np.flatnonzero(begin).tolist() if seed[i] is not None or "cards" in options
        ]
        generators = [
            self.np_random if seed[i] is None else np.random.default_rng(seed[i]) for i in fresh
        ]
        self._tables[fresh] = self._options.open(generators, options)
        seen, masks = self._look(begin)
        return seen, self._info(self._all(True), action_mask=masks)

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        tables, options = self._opened(), self._options
        actions = self._checked(actions)
        (seen, masks), rewards = self._blanks(), np.empty(self.num_envs)
        kernels.step_tables(options.games, tables, options.bets, actions, seen, masks, rewards)
        ended, refused = tables["ended"].copy(), tables["refused"].copy()
        net = np.where(ended, tables["net"] * tables["bet"], 0.0)
        entries = {
            "action_mask": masks,
            "illegal_action": refused,
            "net": net,
            "hand_nets": tables["nets"].copy(),
        }
        info = self._info(self._all(True), **entries)
        if self._mode is AutoresetMode.SAME_STEP and ended.any():
            info |= self._info(ended, final_obs=seen, final_info=self._info(ended, **entries))
            seen, info["action_mask"] = self._look(ended)
        return seen, rewards, ended, self._all(False), info

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return tuple(self._options.describe(table) for table in self._opened())

    def _opened(self) -> Array:
        if self._tables is None:
            raise ResetNeeded("no cards are dealt yet; call reset()")
        return self._tables

    def _checked(self, given: Array) -> Array:
        actions = np.ascontiguousarray(self._one_each(given, "actions", "iu"), np.int64)
        if not 0 <= actions.min() <= actions.max() < self._options.action_count:
            raise InputError(f"actions must be from 0 to {self._options.action_count - 1}")
        tables = self._opened()
        if self._mode is AutoresetMode.DISABLED and tables["ended"].any():
            raise ResetNeeded('a round is over; call reset(options={"reset_mask": terminated})')
        if self._options.is_strict:
            masks = self._look(self._all(False))[1]
            illegal = (masks[np.arange(self.num_envs), actions] == 0) & ~tables["ended"]
            if illegal.any():
                raise self._options.refusal(actions[illegal][0], masks[illegal][0])
        return actions

    def _one_each(self, given: object, what: str, kinds: str) -> Array:
        array = np.asarray(given)
        if array.shape != (self.num_envs,) or array.dtype.kind not in kinds:
            kind = "booleans" if kinds == "b" else "whole numbers"
            raise InputError(f"{what} must be an array of {self.num_envs} {kind}, one a table")
        return array

    def _look(self, begin: Array) -> tuple[Array, Array]:
        options, (seen, masks) = self._options, self._blanks()
        kernels.look_at_tables(options.games, self._opened(), options.bets, begin, seen, masks)
        return seen, masks

    def _blanks(self) -> tuple[Array, Array]:
        masks = np.empty((self.num_envs, self._options.action_count), np.int8)
        return np.empty(self._shape, np.int32), masks

    def _all(self, value: bool) -> Array:
        return np.full(self.num_envs, value)

    @staticmethod
    def _info(present: Array, **entries: object) -> dict[str, Any]:
        """Gymnasium pairs each key with a `_key` that says which tables have it."""
        return entries | {f"_{name}": present.copy() for name in entries}
