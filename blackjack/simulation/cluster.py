"""Playing chunks on a Dask cluster. A chunk is a pure function, so a lost one is simply rerun."""

import logging
import pickle
import re
import threading
import time
import warnings
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

from blackjack.engine.errors import BlackjackError, InputError, quoted
from blackjack.simulation.chunks import Played, play_chunk
from blackjack.simulation.job import Chunk, Job
from blackjack.version import edition

CONNECT_SECONDS = 5.0
PATIENCE_SECONDS = 9.0
"""How long the scheduler may be silent, or without workers."""
_WATCH_SECONDS = 0.5
_ADDRESS = re.compile(r"((tcp|tls|ws|wss)://)?(\[[0-9a-f:.]+\]|[\w.-]+):(?P<port>\d{1,5})/?")
_SAME_VERSION = "install the same blackjack-lab on the scheduler and every worker"


class Cluster:
    """Dask's calls can block without end, so a daemon thread makes them and `check` times it."""

    cards_a_chunk = 160_000_000

    def __init__(self, job: Job, address: str) -> None:
        self._address = _parse_address(address)
        try:
            import distributed
        except ImportError:
            raise BlackjackError(
                '--scheduler needs the cluster extra: pip install "blackjack-lab[cluster]"'
            ) from None
        self.threads = 0
        self._dask = distributed
        self._job = pickle.dumps(job)  # a worker opens it only after checking its version
        self._executor: Any = None
        self._ready: Future[None] = Future()
        self._closed = threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="cluster", daemon=True)
        self._heard = self._staffed = time.monotonic()
        self._log = logging.getLogger("distributed")
        self._log_level = self._log.level

    def prepare(self) -> Future[None]:
        self._log.setLevel(logging.CRITICAL + 1)  # what matters is raised, as one line
        warnings.filterwarnings("ignore", "Mismatched versions found")
        self._watcher.start()
        return self._ready

    def submit(self, chunk: Chunk) -> Future[Played]:
        played: Future[Played] = Future()
        try:
            task = self._executor.submit(_play_checked, version(), self._job, chunk)
        except Exception as error:
            raise self._silent() from error
        task.add_done_callback(partial(self._pass_on, played))
        return played

    def check(self) -> None:
        if time.monotonic() - self._staffed > PATIENCE_SECONDS:
            if self._heard - self._staffed < PATIENCE_SECONDS / 2:
                raise self._silent()
            raise BlackjackError(
                f"the scheduler at {self._address} has no workers; "
                f"start some with: dask worker {self._address}"
            )

    def close(self) -> None:
        self._closed.set()
        if self._watcher.is_alive():
            self._watcher.join(_WATCH_SECONDS)
        if not self._watcher.is_alive():
            self._log.setLevel(self._log_level)

    def _watch(self) -> None:
        connect = partial(self._dask.Client, timeout=CONNECT_SECONDS, set_as_default=False)
        try:
            with connect(self._address) as client:
                self._executor = client.get_executor(pure=False)
                self._count_workers(client)
                while not self._closed.wait(_WATCH_SECONDS):
                    self._count_workers(client)
        except Exception as error:  # after the start, `check` notices the silence
            if not self._ready.done():
                known = isinstance(error, BlackjackError)
                self._ready.set_exception(error if known else self._silent())

    def _count_workers(self, client: Any) -> None:
        threads = sum(client.nthreads().values())
        self._heard = time.monotonic()
        if threads:
            self.threads, self._staffed = threads, self._heard
            if not self._ready.done():
                _check_workers(client)
                self._ready.set_result(None)

    def _pass_on(self, played: Future[Played], task: Future[Played]) -> None:
        error = self._silent() if task.cancelled() else task.exception()
        if error is None:
            played.set_result(task.result())
        elif isinstance(error, BlackjackError):
            played.set_exception(error)
        else:
            problem = f"the cluster failed with {quoted(repr(error), 120)}; {_SAME_VERSION}"
            played.set_exception(BlackjackError(f"{problem}, and see their logs"))

    def _silent(self) -> BlackjackError:
        return BlackjackError(
            f"cannot reach a Dask scheduler at {self._address}; check the address, "
            "or start one with: dask scheduler"
        )


def version() -> str:
    """The release, and a digest of the code that a result depends on."""
    return edition("engine", "strategy", "simulation")


def _parse_address(address: str) -> str:
    found = _ADDRESS.fullmatch(str(address).strip().lower())
    if not found or not 0 < int(found["port"]) < 2**16:
        raise InputError(
            f"the scheduler's address must look like tcp://HOST:8786, not {quoted(address)}"
        )
    return found[0].rstrip("/")


def _check_workers(client: Any) -> None:
    found = {"a worker": None}
    with suppress(ImportError, AttributeError):
        found = client.run(version, on_error="return")
    for worker, theirs in found.items():
        _check_version(worker, theirs, version())


def _check_version(worker: str, theirs: object, ours: str) -> None:
    if theirs != ours:
        has = f"blackjack-lab {theirs}" if isinstance(theirs, str) else "no usable blackjack-lab"
        raise BlackjackError(f"{worker} has {has}, but this is version {ours}; {_SAME_VERSION}")


def _play_checked(ours: str, job: bytes, chunk: Chunk) -> Played:
    """A worker may join at any time, so every chunk checks."""
    _check_version("a worker", version(), ours)
    return play_chunk(pickle.loads(job), chunk)
